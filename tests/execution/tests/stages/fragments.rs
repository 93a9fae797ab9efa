//! Subpass inputs, inputs for each vertex, sparse images, and the modes of a fragment shader.

use execution_tests::shader::{Test, pipeline};
use execution_tests::symbols::{ARRAY_BUFFER, Kind, SAMPLER, entry, image};
use execution_tests::tools::{compile, text};
use execution_tests::vulkan::{Image, Resource, Work, vk};
use spirv::Dim;

use crate::{ONE_TRIANGLE, canvas, draw_on};

/// One triangle at the depth 0.5 that covers the target, across which `uv` runs from 0 to 1.
fn screen() -> String {
    entry(
        "Vertex",
        "@index = variable Input BuiltIn=VertexIndex: i32
        @position = variable Output BuiltIn=Position Invariant: <4 x float>
        @uv = variable Output: <2 x float>",
        "%index = load i32, ptr @index
        %doubled = shl i32 %index, 1
        %bits = vector i32 %doubled, %index
        %corner = and <2 x i32> %bits, splat (i32 2)
        %uv = uitofp <2 x i32> %corner to <2 x float>
        store <2 x float> %uv, ptr @uv
        %wide = fadd <2 x float> %uv, %uv
        %xy = fsub <2 x float> %wide, splat (float 1.0)
        %position = shufflevector <2 x float> %xy, <2 x float> <float 0.5, float 1.0>, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
        store <4 x float> %position, ptr @position",
    )
}

/// A fragment shader that writes `%colour`.
fn shade<'r>(globals: &str, body: &str) -> Test<'r> {
    let globals = format!("{globals}\n@colour = variable Output: <4 x float>");
    let fragment = entry("Fragment", &globals, &format!("{body}\nstore <4 x float> %colour, ptr @colour"));
    pipeline([screen(), fragment], ONE_TRIANGLE)
}

fn square(format: vk::Format) -> Image {
    Image::flat(format, 2, 2)
}

#[test]
fn subpass_inputs_are_read_in_place() {
    let [floats, integers] = [Kind::Float, Kind::Signed].map(|kind| image(kind, Dim::DimSubpassData, 2));
    let test = shade(
        "",
        &format!(
            "%light = descriptor Binding=0 InputAttachmentIndex=0: {floats}
            %count = descriptor Binding=1 InputAttachmentIndex=1: {integers}
            %lit = spirv float ImageRead({floats} %light, <2 x i32> zeroinitializer)
            %counted = spirv i32 ImageRead({integers} %count, <2 x i32> zeroinitializer)
            %number = sitofp i32 %counted to float
            %colour = vector float %lit, %number, 0.0, 0.0"
        ),
    );
    let light = Resource::subpass_input(square(vk::Format::R32_SFLOAT), &[0.5_f32, 1.5, 2.5, 3.5]);
    let count = Resource::subpass_input(square(vk::Format::R32_SINT), &[-1, 2, -3, 4]);
    let canvas = canvas();
    let outcome = test.bind(0, &light).bind(1, &count).with(|pass| pass.targets = vec![&canvas]).run();
    assert_eq!(
        canvas.read::<[f32; 4]>(),
        [[0.5, -1.0], [1.5, 2.0], [2.5, -3.0], [3.5, 4.0]].map(|[a, b]| [a, b, 0.0, 0.0])
    );
    let attachments = outcome.module.reflection.descriptors.iter().map(|descriptor| descriptor.input_attachment);
    assert_eq!(Vec::from_iter(attachments), [Some(0), Some(1)]);
}

/// Lavapipe lacks the extension, so this is only validated.
#[test]
fn a_fragment_sees_each_of_its_vertices_and_their_weights() {
    let fragment = entry(
        "Fragment",
        "@uv = variable Input PerVertexKHR: [3 x <2 x float>]
        @weights = variable Input BuiltIn=BaryCoordKHR: <3 x float>",
        "put <2 x float> = load <2 x float>, ptr getelementptr (i8, ptr @weights, i32 4), align 4
        %vertex = call i32 @in(i32 0)
        %corner = getelementptr <2 x float>, ptr @uv, i32 %vertex
        put <2 x float> = load <2 x float>, ptr %corner",
    );
    let compiled = compile(&fragment, &Default::default());
    assert!(text(&compiled).contains("PerVertexKHR"));
    assert!(compiled.reflection.requirements.device_features.contains(&"fragmentShaderBarycentric"));
    let input = &compiled.reflection.entry_points[0].inputs[0];
    assert_eq!((input.arrayed, input.element().size()), (true, 8));
}

#[test]
fn a_sparse_sample_says_whether_its_memory_is_there() {
    let texture = image(Kind::Float, Dim::Dim2D, 1);
    let body = format!(
        "%texture = descriptor Binding=0: {texture}
        %sampler = descriptor Binding=1: {SAMPLER}
        %uv = load <2 x float>, ptr @uv
        %code.at = alloca i32
        %texel = spirv float ImageSparseSampleImplicitLod({texture} %texture, {SAMPLER} %sampler, <2 x float> %uv, ptr %code.at)
        %code = load i32, ptr %code.at
        %is.resident = spirv i1 ImageSparseTexelsResident(i32 %code)
        %seen = select i1 %is.resident, float %texel, float 9.0
        %colour = vector float %seen, 0.0, 0.0, 0.0"
    );
    let sample = |texels: &[f32]| {
        let texture = Resource::sparse(square(vk::Format::R32_SFLOAT), texels);
        let sampler = Resource::sampler(vk::Filter::NEAREST, false);
        let test = shade("@uv = variable Input: <2 x float>", &body).bind(0, &texture).bind(1, &sampler);
        Vec::from_iter(draw_on(&canvas(), test).iter().map(|pixel| pixel[0]))
    };
    assert_eq!(sample(&[1.0, 2.0, 3.0, 4.0]), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(sample(&[]), [9.0; 4]);
}

/// Runs a fragment shader against the depths 0.4 and 0.6. Returns those afterwards, and how often each pixel ran.
#[track_caller]
fn against_depths(modes: &str, globals: &str, body: &str, instances: u32) -> (Vec<f32>, Vec<u32>) {
    let fragment = entry(
        &format!("Fragment {modes}"),
        &format!("@pixel = variable Input BuiltIn=FragCoord: <4 x float>\n{globals}"),
        &format!(
            "%tallies = descriptor Binding=0: {ARRAY_BUFFER} of i32
            %first = call ptr @spirv.contents(i32 %tallies)
            %x = load float, ptr @pixel
            %column = fptoui float %x to i32
            %tally = getelementptr i32, ptr %first, i32 %column
            {body}"
        ),
    );
    let depths = Resource::sampled(Image::flat(vk::Format::D32_SFLOAT, 2, 1), &[0.4_f32, 0.6]);
    let tallies = Resource::storage(&[0_u32; 2]);
    let test = pipeline([screen(), fragment], Work::Draw { vertices: 3, instances }).bind(0, &tallies);
    test.with(|pass| pass.depth = Some(&depths)).run();
    (depths.read(), tallies.read())
}

#[test]
fn early_tests_keep_a_hidden_fragment_from_running() {
    let count = "%old = atomicrmw add ptr %tally, i32 1 monotonic";
    assert_eq!(against_depths("EarlyFragmentTests", "", count, 1), (vec![0.4, 0.5], vec![0, 1]));
    assert_eq!(against_depths("DepthUnchanged", "", count, 1), (vec![0.4, 0.5], vec![1, 1]));
}

#[test]
fn a_fragment_moves_its_depth_the_way_it_promised() {
    let depth = "@depth = variable Output BuiltIn=FragDepth: float";
    assert_eq!(against_depths("DepthLess", depth, "store float 0.25, ptr @depth", 1).0, [0.25, 0.25]);
    assert_eq!(against_depths("DepthGreater", depth, "store float 0.5625, ptr @depth", 1).0, [0.4, 0.5625]);
}

#[test]
fn an_interlock_orders_plain_accesses_of_overlapping_fragments() {
    let count = "spirv void BeginInvocationInterlockEXT()
        %old = load i32, ptr %tally
        %new = add i32 %old, 1
        store i32 %new, ptr %tally
        spirv void EndInvocationInterlockEXT()";
    for mode in ["PixelInterlockOrderedEXT", "SampleInterlockUnorderedEXT"] {
        assert_eq!(against_depths(mode, "", count, 30).1, [30, 30], "{mode}");
    }
}

#[test]
fn coverage_after_the_depth_test_and_a_stencil_reference() {
    let mask = "@mask = variable Input BuiltIn=SampleMask: [1 x i32]";
    let copy = "%mask = load i32, ptr @mask\nstore i32 %mask, ptr %tally";
    assert_eq!(against_depths("EarlyFragmentTests PostDepthCoverage", mask, copy, 1).1, [0, 1]);
    let stencil = "@stencil = variable Output BuiltIn=FragStencilRefEXT: i32";
    assert_eq!(against_depths("DepthUnchanged", stencil, "store i32 3, ptr @stencil", 1).0, [0.4, 0.5]);
}

#[test]
fn a_sample_mask_drops_the_fragment() {
    let mask = "@mask = variable Output BuiltIn=SampleMask: [1 x i32]";
    assert_eq!(against_depths("DepthUnchanged", mask, "store i32 0, ptr @mask", 1).0, [0.4, 0.6]);
}
