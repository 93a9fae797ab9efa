//! Semantics, locations and interpolation, and what only fragments can do.

use execution_tests::shader::{draw, full_screen_ir};
use execution_tests::tools::{compile, text};
use execution_tests::vulkan::{Image, Resource, vk::Format};
use spirv_backend::Options;

use crate::support::{assert_refused, lower, try_lower};

/// One triangle that covers the target, whose corners have the `w` of 1, 2 and 2.
const CORNER: &str = "float4 corner(uint i) { return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0.5, 1) * (i ? 2 : 1); }";

/// A render target of 2 by 2 pixels that starts as -1 everywhere.
fn target(format: Format, channels: usize) -> Resource {
    Resource::sampled(Image::flat(format, 2, 2), &vec![-1_f32; 4 * channels])
}

/// The pixels that a vertex and a fragment shader leave, which are in one source.
fn pixels(source: &str, instances: u32) -> Vec<[f32; 4]> {
    let source = format!("{CORNER}\n{source}");
    let colour = target(Format::R32G32B32A32_SFLOAT, 4);
    let test = draw(lower("a.vs.hlsl", &source), lower("a.ps.hlsl", &source), 3, instances);
    test.with(|pass| pass.entry_points[..2].copy_from_slice(&[c"VSMain", c"PSMain"]))
        .with(|pass| pass.targets = vec![&colour])
        .run();
    colour.read()
}

fn disassembly(name: &str, source: &str) -> String {
    text(&compile(&lower(name, source), &Options::default()))
}

#[test]
fn modifiers_choose_the_interpolation() {
    let source = "struct Between {
            float smooth : A;
            noperspective float straight : B;
            linear centroid float4 position : SV_Position;
            nointerpolation vector<float, 1> first : C, zero : D;
            uint instance : E;
        };
        Between VSMain(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
            float linear = vertex == 1 ? 8 : 0, sample = vertex + 5;
            Between result = { linear, linear, corner(vertex), sample, 0, instance };
            return result;
        }
        float4 PSMain(Between b, bool front : SV_IsFrontFace) : SV_Target {
            return float4(b.smooth, b.straight, b.first.x + b.zero.x, b.instance + 10 * !front);
        }";
    let [smooth, rest @ ..] = pixels(source, 3)[0];
    assert!((smooth - 4.0 / 7.0).abs() < 1e-3, "{smooth}");
    assert_eq!(rest.map(f32::round), [1.0, 5.0, 12.0]);
}

#[test]
fn locations_match_stages_whatever_their_order() {
    let source = r#"#define BASE 2
        struct Out {
            [[vk::builtin("PointSize")]] float size : PSIZE;
            [[vk::location(BASE + 1)]] float2 pair[2] : A;
            [[vk::location(0)]] float one : B;
            precise float4 position : SV_POSITION;
        };
        Out VSMain(uint vertex : SV_VertexID) {
            Out result = { 1, 2, 3, 4, 5, 6, corner(vertex) };
            return result;
        }
        [[vk::location(0)]] float4 PSMain([[vk::location(0)]] float one : X, [[vk::location(4)]] float2 last : Y) : SV_Target3 {
            return float4(one, last, 0);
        }"#;
    assert_eq!(pixels(source, 1)[0].map(f32::round), [6.0, 4.0, 5.0, 0.0]);
}

#[test]
fn parameters_may_be_outputs() {
    let source = r#"struct Pair { float a : A; float b : B; };
        float VSMain(uint i : SV_VertexID, out Pair pair, out float4 p : SV_Position, out float last[2] : C);
        [shader("vertex")]
        float VSMain(in uint i : SV_VertexID, out Pair pair, out float4 p : SV_Position, out float last[2] : C) : FIRST {
            pair.a = 2, pair.b = 3, last[0] = 4, last[1] = 5;
            p = corner(i);
            return 1;
        }
        void PSMain(float first : FIRST, Pair pair, float last[2] : C, out vector<float, 4> colour : SV_Target) {
            colour = float4(first, pair.a, pair.b, 10 * last[0] + last[1]);
        }"#;
    assert_eq!(pixels(source, 1)[0].map(f32::round), [1.0, 2.0, 3.0, 45.0]);

    let source =
        "void VSMain(uint i : SV_VertexID, out float4 p : SV_Position, out float4 c : C) { p = corner(i); c = 2; }
        void PSMain([[vk::location(0)]] inout float4 colour : C) { colour.y += 1; }";
    assert_eq!(pixels(source, 1)[0].map(f32::round), [2.0, 3.0, 2.0, 2.0]);
}

#[test]
fn a_matrix_takes_a_location_for_each_row() {
    for order in ["column_major", "row_major"] {
        let vertex = format!(
            "struct Out {{ {order} float2x3 m : M; float after : A; float4 p : SV_Position; }};
            Out VSMain(uint i : SV_VertexID) {{ Out result = {{ float2x3(1, 2, 3, 4, 5, 6), 7, corner(i) }}; return result; }}"
        );
        for (parameters, lanes) in [
            ("float3 a : A, float3 b : B", "a.y, a.z, b.x"),
            ("matrix<float, 2, 3> m : M", "m[0][1], m[0][2], m[1][0]"),
        ] {
            let fragment =
                format!("float4 PSMain({parameters}, float c : C) : SV_Target {{ return float4({lanes}, c); }}");
            assert_eq!(pixels(&format!("{vertex}{fragment}"), 1)[0].map(f32::round), [2.0, 3.0, 4.0, 7.0]);
        }
    }
}

#[test]
fn clip_distances_cut_the_triangle() {
    let source = "void VSMain(uint i : SV_VertexID, out float4 p : SV_Position, out float2 d : SV_ClipDistance) {
            p = corner(i);
            d = p.xy;
        }
        float4 PSMain() : SV_Target { return 1; }";
    assert_eq!(pixels(source, 1), [[-1.0; 4], [-1.0; 4], [-1.0; 4], [1.0; 4]]);
}

#[test]
fn fragments_are_discarded() {
    for statement in
        ["if (p.x > 1) discard;", "if (p.x > 1) clip(-1);", "clip(float2(0, 1 - p.x));", "clip(int2x2(0, 1, 2, -p.x));"]
    {
        let source = format!("float main(float4 p : SV_Position) : SV_Target {{ {statement} return 1; }}");
        let colour = target(Format::R32_SFLOAT, 1);
        draw(full_screen_ir(), lower("a.frag", &source), 3, 1).with(|pass| pass.targets = vec![&colour]).run();
        assert_eq!(colour.read::<f32>(), [1.0, -1.0, 1.0, -1.0], "{statement}");
    }
}

#[test]
fn targets_go_by_their_index_and_depth_is_written() {
    let source = "struct Out { float second : SV_Target1; float depth : SV_Depth; float first : SV_Target; };
        Out main() { Out result = { 2, 0.25, 1 }; return result; }";
    let targets = [target(Format::R32_SFLOAT, 1), target(Format::R32_SFLOAT, 1)];
    let depth = Resource::sampled(Image::flat(Format::D32_SFLOAT, 2, 2), &[1_f32; 4]);
    draw(full_screen_ir(), lower("a.frag", source), 3, 1)
        .with(|pass| pass.targets = targets.iter().collect())
        .with(|pass| pass.depth = Some(&depth))
        .run();
    assert_eq!([&targets[0], &targets[1], &depth].map(|image| image.read::<f32>()[0]), [1.0, 2.0, 0.25]);
}

#[test]
fn modes_and_decorations_reach_the_module() {
    let early = disassembly("a.frag", "[earlydepthstencil] float main(uint m : SV_Coverage) : SV_Target { return m; }");
    assert!(early.contains("EarlyFragmentTests") && early.contains("BuiltIn SampleMask"), "{early}");
    let other = disassembly("a.frag", "[earlydepthstencil] void f() {} float main() : SV_DepthLessEqual { return 0; }");
    assert!(!other.contains("EarlyFragmentTests") && other.contains("DepthLess"), "{other}");
    let source =
        "void main([[vk::location(0), vk::index(1)]] out float4 b : SV_Target1, sample float a : A) { b = a; }";
    let blended = disassembly("a.frag", source);
    assert!(blended.contains("Index 1") && blended.contains(" Sample\n"), "{blended}");
    let invariant = disassembly("a.vert", "precise float4 main(float4 p : SV_Position) : SV_Position { return p; }");
    assert!(invariant.contains("Invariant") && invariant.contains("Location 0"), "{invariant}");
}

#[test]
fn the_entry_point_is_named_or_customary() {
    let source = "float4 Shade() : SV_Target { return 1; }";
    assert_refused("a.frag", source, &["no function `main` or `PSMain`", "`entry-point`"]);
    let ir = try_lower("a.hlsl", source, "stage = 'fragment'\nentry-point = ['Vertex', 'Shade']").unwrap();
    assert_eq!(compile(&ir, &Options::default()).reflection.entry_points[0].name, "Shade");
}

#[test]
fn semantics_that_cannot_be_met_are_refused() {
    let refused = |parameters, parts| {
        assert_refused("a.frag", &format!("struct S {{ float a : A; }};\nvoid main({parameters}) {{}}"), parts)
    };
    refused("[[vk::location(1)]] float a : A, float b : B", &["`A0` has a location, so `B0` needs"]);
    refused("float a : SV_Depth", &["`SV_Depth` is not supported as an input"]);
    refused("uint a : SV_InnerCoverage", &["`SV_InnerCoverage` is not supported"]);
    refused("float a : SV_ClipDistance0, float b : SV_ClipDistance1", &["only one input can be `SV_ClipDistance`"]);
    refused("float2x2 m[2] : M", &["`M0` is an array of matrices"]);
    refused("nointerpolation S s", &["a.frag:2:", "a semantic of its own"]);
    refused("[[vk::location(2 * 2)]] float a : A", &["a.frag:2:", "takes a decimal number"]);
}
