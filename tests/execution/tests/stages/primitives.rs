//! Tessellation and geometry.

use execution_tests::shader::pipeline;
use execution_tests::symbols::entry;
use execution_tests::tools::{compile, text};
use execution_tests::vulkan::{Work, vk};
use spirv_backend::reflection::{Rate, Stage};

use crate::{BLANK, CENTRES, ONE_TRIANGLE, canvas, draw_on, paint};

/// Vertex `i` lies at `i - 1` along the top edge, and weighs `i + 1`.
fn points() -> String {
    entry(
        "Vertex",
        "@index = variable Input BuiltIn=VertexIndex: i32
        @position = variable Output BuiltIn=Position: <4 x float>
        @weight = variable Output: float",
        "%index = load i32, ptr @index
        %number = uitofp i32 %index to float
        %x = fsub float %number, 1.0
        %position = vector float %x, -1.0, 0.0, 1.0
        store <4 x float> %position, ptr @position
        %weight = fadd float %number, 1.0
        store float %weight, ptr @weight",
    )
}

/// Each invocation writes its own pair. The first then sums them all, through a pointer that walks the array.
fn control() -> String {
    entry(
        "TessellationControl OutputVertices=3",
        "@id = variable Input BuiltIn=InvocationId: i32
        @count = variable Input BuiltIn=PatchVertices: i32
        @positions = variable Input BuiltIn=Position: [3 x <4 x float>]
        @weights = variable Input: [3 x float]
        @pairs = variable Output: [3 x <2 x float>]
        @total = variable Output Patch: float
        @outer = variable Output BuiltIn=TessLevelOuter: [4 x float]
        @inner = variable Output BuiltIn=TessLevelInner: [2 x float]",
        "%id = load i32, ptr @id
        %weight.at = getelementptr float, ptr @weights, i32 %id
        %weight = load float, ptr %weight.at
        %x.at = getelementptr <4 x float>, ptr @positions, i32 %id
        %x = load float, ptr %x.at
        %square = fmul float %weight, %weight
        %square.at = getelementptr <2 x float>, ptr @pairs, i32 %id
        store float %square, ptr %square.at
        %other.at = getelementptr i8, ptr %square.at, i32 4
        store float %x, ptr %other.at
        spirv void ControlBarrier(i32 2, i32 4, i32 0)
        %count = load i32, ptr @count
        %end = getelementptr <2 x float>, ptr @pairs, i32 %count
        %is.first = icmp eq i32 %id, 0
        br i1 %is.first, label %sum, label %done
      sum:
        %at = phi ptr [@pairs, %entry], [%next, %sum]
        %before = phi float [0.0, %entry], [%after, %sum]
        %term = load float, ptr %at
        %after = fadd float %before, %term
        %next = getelementptr i8, ptr %at, i32 8
        %more = icmp ne ptr %next, %end
        br i1 %more, label %sum, label %levels
      levels:
        store float %after, ptr @total
        store <4 x float> splat (float 2.0), ptr @outer, align 4
        store <2 x float> splat (float 2.0), ptr @inner, align 4
        br label %done
      done:",
    )
}

fn evaluation(modes: &str) -> String {
    entry(
        &format!("TessellationEvaluation {modes}"),
        "@place = variable Input BuiltIn=TessCoord: <3 x float>
        @pairs = variable Input: [3 x <2 x float>]
        @total = variable Input Patch: float
        @position = variable Output BuiltIn=Position: <4 x float>
        @shade = variable Output: <4 x float>",
        "%place = load <2 x float>, ptr @place
        %wide = fmul <2 x float> %place, splat (float 2.0)
        %xy = fsub <2 x float> %wide, splat (float 1.0)
        %position = shufflevector <2 x float> %xy, <2 x float> <float 0.0, float 1.0>, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
        store <4 x float> %position, ptr @position
        %last = load <2 x float>, ptr getelementptr (i8, ptr @pairs, i32 16)
        %square = extractelement <2 x float> %last, i32 0
        %x = extractelement <2 x float> %last, i32 1
        %both = fadd float %square, %x
        %total = load float, ptr @total
        %rest = vector float %both, %total
        %shade = shufflevector <2 x float> %place, <2 x float> %rest, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
        store <4 x float> %shade, ptr @shade",
    )
}

#[test]
fn tessellation_hands_on_what_belongs_to_vertices_and_to_patches() {
    let stages = [points(), control(), evaluation("Quads SpacingEqual VertexOrderCcw"), paint()];
    assert_eq!(draw_on(&canvas(), pipeline(stages, ONE_TRIANGLE)), CENTRES.map(|[u, v]| [u, v, 10.0, 14.0]));
}

#[test]
fn a_triangular_domain_covers_half_the_square() {
    let stages = [points(), control(), evaluation("Triangles SpacingFractionalEven VertexOrderCw"), paint()];
    let pixels = draw_on(&canvas(), pipeline(stages, ONE_TRIANGLE));
    assert_eq!((&pixels[0][2..], pixels[3]), (&[10.0, 14.0][..], BLANK));
}

#[test]
fn the_interface_says_what_is_arrayed_and_what_belongs_to_the_patch() {
    let reflection = compile(&control(), &Default::default()).reflection;
    let entry = &reflection.entry_points[0];
    let outputs: Vec<_> =
        entry.outputs.iter().map(|it| (it.location, it.rate, it.arrayed, it.element().size())).collect();
    assert_eq!(
        (entry.stage, outputs),
        (Stage::TessellationControl, vec![(0, Rate::Vertex, true, 8), (1, Rate::Patch, false, 4)])
    );
    assert!(reflection.requirements.device_features.contains(&"tessellationShader"));
}

#[test]
fn each_invocation_of_a_geometry_shader_makes_a_strip_of_a_point() {
    let squares = entry(
        "Geometry InputPoints OutputTriangleStrip OutputVertices=4 Invocations=2",
        "@line = variable Input BuiltIn=InvocationId: i32
        @primitive = variable Input BuiltIn=PrimitiveId: i32
        @corners = variable Input BuiltIn=Position: [1 x <4 x float>]
        @weights = variable Input: [1 x float]
        @position = variable Output BuiltIn=Position: <4 x float>
        @shade = variable Output: <4 x float>",
        "%line = load i32, ptr @line
        %down = uitofp i32 %line to float
        %primitive = load i32, ptr @primitive
        %number = uitofp i32 %primitive to float
        %corner = load <4 x float>, ptr @corners
        %weight = load float, ptr @weights
        %shade = vector float %weight, %down, %number, 1.0
        br label %emit
      emit:
        %i = phi i32 [0, %entry], [%next, %emit]
        %across = and i32 %i, 1
        %half = lshr i32 %i, 1
        %below = add i32 %half, %line
        %steps = vector i32 %across, %below, 0, 0
        %offset = uitofp <4 x i32> %steps to <4 x float>
        %position = fadd <4 x float> %corner, %offset
        store <4 x float> %position, ptr @position
        ; Emitting leaves the outputs undefined, so this store is neither dead nor invariant.
        store <4 x float> %shade, ptr @shade
        spirv void EmitVertex()
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, 4
        br i1 %more, label %emit, label %done
      done:
        spirv void EndPrimitive()",
    );
    let test = pipeline([points(), squares, paint()], Work::Draw { vertices: 2, instances: 1 });
    let pixels = draw_on(&canvas(), test.with(|pass| pass.topology = vk::PrimitiveTopology::POINT_LIST));
    assert_eq!(pixels, [[1.0, 0.0, 0.0, 1.0], [2.0, 0.0, 1.0, 1.0], [1.0, 1.0, 0.0, 1.0], [2.0, 1.0, 1.0, 1.0]]);
}

#[test]
fn a_geometry_shader_indexes_the_vertices_of_its_triangle() {
    let reader = entry(
        "Geometry Triangles OutputPoints OutputVertices=1",
        "@weights = variable Input: [3 x float]",
        "%index = call i32 @in(i32 0)
        %at = getelementptr float, ptr @weights, i32 %index
        put float = load float, ptr %at
        put <3 x float> = load <3 x float>, ptr @weights, align 4",
    );
    let outcome = pipeline([points(), reader, entry("Fragment", "", "")], ONE_TRIANGLE).input(&[1]).run();
    assert_eq!(outcome.all::<f32>(), [2.0, 1.0, 2.0, 3.0]);
}

#[test]
fn transform_feedback_keeps_its_decorations_and_asks_for_its_feature() {
    let globals = "@kept = variable Output XfbBuffer=1 XfbStride=12 Offset=8: float";
    let compiled = compile(&entry("Vertex Xfb", globals, "store float 1.0, ptr @kept"), &Default::default());
    let text = text(&compiled);
    assert!(["XfbBuffer 1", "XfbStride 12", "Offset 8"].iter().all(|word| text.contains(word)), "{text}");
    assert!(compiled.reflection.requirements.device_features.contains(&"transformFeedback"));
}
