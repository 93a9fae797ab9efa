//! Task and mesh shaders.

use execution_tests::shader::pipeline;
use execution_tests::symbols::entry;
use execution_tests::tools::compile;
use execution_tests::vulkan::Work;
use spirv_backend::reflection::{BlockKind, Rate};

use crate::{BLANK, canvas, draw_on};

/// For each column of pixels: whether it is shown, and its shade.
const PAYLOAD: &str = "@columns = variable TaskPayloadWorkgroupEXT: [2 x { i8, float }]";

/// Each invocation fills its own element.
fn task() -> String {
    entry(
        "TaskEXT LocalSize=2,1,1",
        &format!("{PAYLOAD}\n@index = variable Input BuiltIn=LocalInvocationIndex: i32"),
        "%index = load i32, ptr @index
        %word = call i32 @in(i32 %index)
        %shown = trunc i32 %word to i8
        %shade = uitofp i32 %word to float
        %with.flag = insertvalue { i8, float } poison, i8 %shown, 0
        %column = insertvalue { i8, float } %with.flag, float %shade, 1
        %at = getelementptr { i8, float }, ptr @columns, i32 %index
        store { i8, float } %column, ptr %at
        spirv void ControlBarrier(i32 2, i32 2, i32 264)
        spirv void EmitMeshTasksEXT(i32 2, i32 1, i32 1, ptr @columns)",
    )
}

/// Two triangles over a column. Each invocation makes one corner, and the first two a triangle each.
fn mesh(globals: &str, column: &str) -> String {
    entry(
        "MeshEXT LocalSize=4,1,1 OutputVertices=4 OutputPrimitivesEXT=2 OutputTrianglesEXT",
        &format!(
            "{globals}
            @group = variable Input BuiltIn=WorkgroupId: <3 x i32>
            @index = variable Input BuiltIn=LocalInvocationIndex: i32
            @positions = variable Output BuiltIn=Position: [4 x <4 x float>]
            @triangles = variable Output BuiltIn=PrimitiveTriangleIndicesEXT: [2 x <3 x i32>]
            @culled = variable Output BuiltIn=CullPrimitiveEXT: [2 x i8]
            @shades = variable Output: [4 x float]
            @tags = variable Output PerPrimitiveEXT: [2 x i32]"
        ),
        &format!(
            "spirv void SetMeshOutputsEXT(i32 4, i32 2)
            %group = load i32, ptr @group
            %index = load i32, ptr @index
            {column}
            %right = and i32 %index, 1
            %across = add i32 %group, %right
            %down = and i32 %index, 2
            %steps = vector i32 %across, %down, 1, 2
            %shifted = uitofp <4 x i32> %steps to <4 x float>
            %position = fsub <4 x float> %shifted, splat (float 1.0)
            %position.at = getelementptr <4 x float>, ptr @positions, i32 %index
            store <4 x float> %position, ptr %position.at
            %shade.out = getelementptr float, ptr @shades, i32 %index
            store float %shade, ptr %shade.out
            %has.triangle = icmp ult i32 %index, 2
            br i1 %has.triangle, label %triangle, label %done
          triangle:
            %first = vector i32 %index, %index, %index
            %corners = add <3 x i32> %first, <i32 0, i32 1, i32 2>
            %corners.at = getelementptr [2 x <3 x i32>], ptr @triangles, i32 0, i32 %index
            store <3 x i32> %corners, ptr %corners.at
            %culled = zext i1 %hidden to i8
            %culled.at = getelementptr i8, ptr @culled, i32 %index
            store i8 %culled, ptr %culled.at
            %tag = add i32 %index, 10
            %tag.at = getelementptr i32, ptr @tags, i32 %index
            store i32 %tag, ptr %tag.at
            br label %done
          done:"
        ),
    )
}

fn mesh_of_payload() -> String {
    let column = "%column = getelementptr { i8, float }, ptr @columns, i32 %group
        %shown = load i8, ptr %column
        %hidden = icmp eq i8 %shown, 0
        %shade.at = getelementptr i8, ptr %column, i32 4
        %shade = load float, ptr %shade.at";
    mesh(PAYLOAD, column)
}

fn fragment() -> String {
    entry(
        "Fragment",
        "@shade = variable Input: float
        @tag = variable Input PerPrimitiveEXT: i32
        @colour = variable Output: <4 x float>",
        "%shade = load float, ptr @shade
        %word = load i32, ptr @tag
        %tag = uitofp i32 %word to float
        %colour = vector float %shade, %tag, 0.0, 1.0
        store <4 x float> %colour, ptr @colour",
    )
}

#[test]
fn a_task_tells_its_meshes_what_to_draw() {
    let test = pipeline([task(), mesh_of_payload(), fragment()], Work::DrawMeshes([1; 3])).input(&[0, 4]);
    assert_eq!(draw_on(&canvas(), test.needs_vulkan(2)), [BLANK, [4.0, 10.0, 0.0, 1.0], BLANK, [4.0, 11.0, 0.0, 1.0]]);
}

#[test]
fn a_mesh_needs_no_task() {
    let alone = mesh("", "%hidden = icmp eq i32 %group, 1\n%shade = fadd float 1.0, 1.0");
    let test = pipeline([alone, fragment()], Work::DrawMeshes([2, 1, 1])).needs_vulkan(2);
    assert_eq!(draw_on(&canvas(), test), [[2.0, 10.0, 0.0, 1.0], BLANK, [2.0, 11.0, 0.0, 1.0], BLANK]);
}

#[test]
fn the_interface_has_the_payload_and_the_rates() {
    let entry = compile(&mesh_of_payload(), &Default::default()).reflection.entry_points.remove(0);
    assert_eq!(entry.workgroup_size, Some([4, 1, 1]));
    assert_eq!(Vec::from_iter(entry.blocks.iter().map(|it| (it.kind, it.data.size()))), [(BlockKind::TaskPayload, 16)]);
    let outputs: Vec<_> = entry.outputs.iter().map(|output| (output.location, output.rate, output.arrayed)).collect();
    assert_eq!(outputs, [(0, Rate::Vertex, true), (1, Rate::Primitive, true)]);
}
