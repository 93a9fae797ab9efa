//! Each kind of texture. A texel holds its own index, counted through layers and then levels.

use execution_tests::shader::{draw, full_screen_ir};
use execution_tests::tools::compile;
use execution_tests::vulkan::vk::{Filter, Format, ImageViewType as View};
use execution_tests::vulkan::{Image, Resource};
use spirv_backend::Options;

use crate::support::{Checks, assert_refused, lower};

fn indices(shape: Image) -> Vec<f32> {
    (0..shape.texels(shape.levels)).map(|index| index as f32).collect()
}

fn sampled(view: View, extent: [u32; 3], layers: u32, levels: u32) -> Resource {
    let shape = Image { layers, levels, ..Image::new(view, extent) };
    Resource::sampled(shape, &indices(shape))
}

/// `texture` is `t`, with the sampler `s`. `p` is the centre of the second texel in a row of four.
fn checks<'r>(ty: &str, texture: &'r Resource, sampler: &'r Resource) -> Checks<'r> {
    let mut checks = Checks::new(&format!("{ty} t : register(t0); SamplerState s : register(s1);"));
    checks.bind(0, texture).bind(1, sampler).statement("float2 p = float2(0.375, 0.125) + Z; int4 n; float2 f;");
    checks
}

fn nearest() -> Resource {
    Resource::sampler(Filter::NEAREST, false)
}

#[test]
fn a_plane_has_every_method() {
    checks("Texture2D<float>", &sampled(View::TYPE_2D, [4, 4, 1], 1, 3), &nearest())
        .statement("float2 moving = position.xy / 2 - 0.125;")
        .expect("t.Sample(s, p)", [1])
        .expect("t.Sample(s, p, int2(-1, 2))", [8])
        .expect("t.Sample(s, p, 0, 2)", [20])
        .expect("t.Sample(s, moving)", [16])
        .expect("t.SampleBias(s, moving, 1)", [20])
        .expect("t.SampleBias(s, moving, -1, int2(2, 0))", [2])
        .expect("t.SampleBias(s, moving, -1, 0, 1)", [16])
        .expect("t.SampleLevel(s, p, 2)", [20])
        .expect("t.SampleLevel(s, p, 1, 1)", [19])
        .expect("t.SampleGrad(s, p, float2(0.5, 0), float2(0, 0.5))", [16])
        .expect("t.SampleGrad(s, p, 0, 0, int2(0, 1))", [5])
        .expect("t.SampleGrad(s, p, 0, 0, 0, 2)", [20])
        .expect(
            "float2(t.CalculateLevelOfDetail(s, moving * 8), t.CalculateLevelOfDetailUnclamped(s, moving * 8))",
            [2, 4],
        )
        .expect("t.Gather(s, 0.25)", [4, 5, 1, 0])
        .expect("t.GatherRed(s, 0.25, int2(2, 0))", [6, 7, 3, 2])
        .expect("t.GatherGreen(s, p) + t.GatherBlue(s, p) + t.GatherAlpha(s, p)", [1; 4])
        .expect(
            "float4(t.Load(int3(1, 1, 1)), t.Load(0, int2(2, 1)), t[uint2(3, 2)], t.mips[1][int2(1, 0)])",
            [19, 6, 11, 17],
        )
        .statement("t.GetDimensions(f.x, f.y); t.GetDimensions(1, n.x, n.y, n.z);")
        .expect("float2(f)", [4, 4])
        .expect("n.xyz", [2, 2, 3])
        .fragment();
}

#[test]
fn comparisons() {
    let shape = Image { levels: 3, ..Image::flat(Format::D32_SFLOAT, 4, 4) };
    let depths: Vec<_> = indices(shape).iter().map(|index| index / 32.0).collect();
    Checks::new("Texture2D t : register(t0); SamplerComparisonState s : register(s1);")
        .bind(0, &Resource::sampled(shape, &depths))
        .bind(1, &Resource::sampler(Filter::NEAREST, true))
        .statement("float2 p = float2(0.375, 0.125), moving = position.xy / 2 - 0.125;")
        .expect("float3(t.SampleCmp(s, p, 0), t.SampleCmp(s, p, 0.25), t.SampleCmp(s, p, 0.25, int2(0, 2)))", [1, 0, 1])
        .expect("t.SampleCmp(s, p, 0.5625, 0, 2)", [1])
        .expect("float2(t.SampleCmp(s, moving, 0.25), t.SampleCmpLevelZero(s, moving, 0.25))", [1, 0])
        .expect("float2(t.SampleCmpLevel(s, p, 0.25, 0), t.SampleCmpLevel(s, p, 0.25, 1))", [0, 1])
        .expect("t.GatherCmp(s, 0.25, 0.0625)", [1, 1, 0, 0])
        .fragment();
}

#[test]
fn lines_layers_and_volumes() {
    checks("Texture1D", &sampled(View::TYPE_1D, [4, 1, 1], 1, 2), &nearest())
        .expect("t.SampleLevel(s, p.x, 0, 1)", [2, 0, 0, 1])
        .expect("float2(t.Load(int2(1, 1)).x, t[3].x)", [5, 3])
        .statement("t.GetDimensions(n.x); t.GetDimensions(1, n.y, n.z);")
        .expect("n.xyz", [4, 2, 2])
        .compute();
    checks("Texture1DArray<float>", &sampled(View::TYPE_1D_ARRAY, [4, 1, 1], 3, 1), &nearest())
        .expect("float2(t.SampleLevel(s, float2(p.x, 2), 0), t.Load(int3(0, 1, 0), 2))", [9, 6])
        .statement("t.GetDimensions(n.x, n.y);")
        .expect("n.xy", [4, 3])
        .compute();
    checks("Texture2DArray<float2>", &sampled(View::TYPE_2D_ARRAY, [4, 2, 1], 3, 2), &nearest())
        .expect("t.SampleLevel(s, float3(p, 2), 0, int2(0, 1))", [21, 0])
        .expect("t.Load(int4(1, 0, 1, 0), int2(1, 1)).x", [14])
        .statement("t.GetDimensions(1, n.x, n.y, n.z, n.w);")
        .expect("n", [2, 1, 3, 2])
        .compute();
    checks("Texture3D<float>", &sampled(View::TYPE_3D, [4, 2, 2], 1, 1), &nearest())
        .expect("float2(t.Sample(s, float3(p, 0.75)), t[uint3(2, 1, 1)])", [9, 14])
        .statement("t.GetDimensions(n.x, n.y, n.z);")
        .expect("n.xyz", [4, 2, 2])
        .fragment();
}

#[test]
fn cubes() {
    checks("TextureCube", &sampled(View::CUBE, [1, 1, 1], 6, 1), &nearest())
        .expect("t.Sample(s, float3(p, -1))", [5, 0, 0, 1])
        .expect("float2(t.SampleLevel(s, float3(0, 1, 0), 0).x, t.Sample(s, float3(-1, p), 0.0).x)", [2, 1])
        .statement("t.GetDimensions(0, n.x, n.y, n.z);")
        .expect("n.xyz", [1, 1, 1])
        .fragment();
    checks("TextureCubeArray<float>", &sampled(View::CUBE_ARRAY, [1, 1, 1], 12, 1), &nearest())
        .expect("t.SampleGrad(s, float4(0, -1, 0, 1), 0, 0)", [9])
        .statement("t.GetDimensions(n.x, n.y, n.z);")
        .expect("n.xyz", [1, 1, 2])
        .compute();
}

#[test]
fn samples() {
    let image = Resource::sampled::<f32>(Image { samples: 4, ..Image::new(View::TYPE_2D, [2, 3, 1]) }, &[]);
    let fill = "float main(float4 p : SV_Position, uint i : SV_SampleIndex) : SV_Target {
        return 100 * floor(p.y) + 10 * floor(p.x) + i;
    }";
    draw(full_screen_ir(), lower("fill.frag", fill), 3, 1).with(|pass| pass.targets = vec![&image]).run();
    checks("Texture2DMS<float, 4>", &image, &nearest())
        .expect(
            "float4(t.Load(int2(1, 2), 3), t.Load(0, 1, int2(0, 1)), t[uint2(1, 0)], t.sample[2][1])",
            [213, 101, 10, 112],
        )
        .statement("t.GetDimensions(n.x, n.y, n.z);")
        .expect("n.xyz", [2, 3, 4])
        .compute();
}

#[test]
fn the_status_tells_whether_texels_are_resident() {
    let shape = Image::flat(Format::R32_SFLOAT, 4, 4);
    let sampler = nearest();
    for (texels, expected) in [(indices(shape), 6), (Vec::new(), -1)] {
        let texture = Resource::sparse(shape, &texels);
        let mut checks = checks("Texture2D<float>", &texture, &sampler);
        checks.statement("uint status; float texel;");
        for call in [
            "Sample(s, p, 1, 0, status)",
            "SampleBias(s, p, 0.5, 1, 0, status)",
            "SampleLevel(s, p, 0, 1, status)",
            "SampleGrad(s, p, 0, 0, 1, 0, status)",
            "Load(int3(1, 0, 0), 1, status)",
        ] {
            checks.statement(&format!("texel = t.{call};"));
            checks.expect("CheckAccessFullyMapped(status) ? texel : -1", [expected]);
        }
        checks.fragment();
    }
}

#[test]
fn subpass_inputs() {
    let light = Resource::subpass_input(Image::flat(Format::R32_SFLOAT, 2, 2), &[0.5_f32, 1.5, 2.5, 3.5]);
    let count = Resource::subpass_input(Image::flat(Format::R32_SINT, 2, 2), &[-7, 2, 3, 4]);
    let globals = "[[vk::input_attachment_index(1)]] [[vk::binding(1)]] SubpassInput<int> zähler;
        [[vk::binding(0), vk::input_attachment_index(0)]] SubpassInput light;
        float4 read(SubpassInput input) { return input.SubpassLoad(); }";
    Checks::new(globals)
        .bind(0, &light)
        .bind(1, &count)
        .expect("read(light)", [0.5, 0.0, 0.0, 1.0])
        .expect("zähler.SubpassLoad()", [-7])
        .fragment();

    let main = "float4 main() : SV_Target { return input.SubpassLoad(); }";
    assert_refused("a.frag", &format!("SubpassInput input; {main}"), &["`input` needs an attachment index"]);
    assert_refused(
        "a.frag",
        "[[vk::input_attachment_index(0)]] Texture2D t; void main() {}",
        &["is for a `SubpassInput`"],
    );
}

#[test]
fn a_subpass_input_may_have_samples() {
    let source = "[[vk::input_attachment_index(3)]] SubpassInputMS<float2> input : register(t1);
        float2 main() : SV_Target { return input.SubpassLoad(2); }";
    let compiled = compile(&lower("a.frag", source), &Options::default());
    let descriptor = &compiled.reflection.descriptors[0];
    assert_eq!((&*descriptor.name, descriptor.input_attachment), ("input", Some(3)));
    assert!(descriptor.image.as_ref().unwrap().multisampled);
}

#[test]
fn storage() {
    let volume = Resource::storage_image(Image::new(View::TYPE_3D, [2, 2, 2]), &[0_f32; 8]);
    let counts = Resource::storage_image(Image::flat(Format::R32_SINT, 2, 1), &[-5, 7]);
    let colours = Resource::storage_image(Image::flat(Format::R8G8B8A8_UNORM, 1, 1), &[0xff00_33ff_u32]);
    let globals = r#"RWTexture3D<float> volume : register(u0);
        RWTexture2D<int> counts : register(u1);
        [[vk::binding(2), vk::image_format("rgba8")]] RWTexture2D<unorm float4> colours;"#;
    Checks::new(globals)
        .bind(0, &volume)
        .bind(1, &counts)
        .bind(2, &colours)
        .statement("volume[uint3(1, 0, 1)] = 3; int old; InterlockedMax(counts[uint2(0, 0)], -2, old);")
        .expect("int2(old, counts.Load(int2(1, 0)))", [-5, 7])
        .expect("colours[uint2(0, 0)]", [1.0, 0.2, 0.0, 1.0])
        .statement("uint3 n; volume.GetDimensions(n.x, n.y, n.z);")
        .expect("n", [2, 2, 2])
        .compute();
    assert_eq!(volume.read::<f32>(), [0.0, 0.0, 0.0, 0.0, 0.0, 3.0, 0.0, 0.0]);
    assert_eq!(counts.read::<i32>(), [-2, 7]);
}

#[test]
fn textures_are_passed_chosen_and_kept_in_structs() {
    let [first, second] =
        [7_f32, 8.0].map(|value| Resource::sampled(Image { layers: 6, ..Image::new(View::CUBE, [1; 3]) }, &[value; 6]));
    let globals = "TextureCube skies[2] : register(t0); sampler s : register(s1);
        struct Sky { TextureCube texture; float gain; };
        float look(Sky sky, SamplerState with) { return sky.gain * sky.texture.SampleLevel(with, 1, 0).x; }";
    Checks::new(globals)
        .bind(0, &first)
        .bind(0, &second)
        .bind(1, &nearest())
        .statement("Sky sky; sky.texture = skies[NonUniformResourceIndex(Z + 1)]; sky.gain = 2;")
        .expect("look(sky, s)", [16])
        .statement("if (Z == 0) sky.texture = skies[0];")
        .expect("look(sky, s)", [14])
        .compute();
}
