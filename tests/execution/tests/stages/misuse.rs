//! What a stage may not do is an error at its line.

use execution_tests::symbols::{Kind, entry, image};
use spirv_backend::{Source, compile};

const COMPUTE: &str = "GLCompute LocalSize=1,1,1";
const MESH: &str = "MeshEXT LocalSize=1,1,1 OutputVertices=3 OutputPrimitivesEXT=1 OutputTrianglesEXT";

/// The error must mention `reason`, and point to a line that has one of `places`.
#[track_caller]
fn assert_refused(header: &str, globals: &str, body: &str, reason: &str, places: &[&str]) {
    let ir = entry(header, globals, body);
    let Err(error) = compile(&Source::new("test.ll", &ir), &Default::default()) else {
        panic!("{header} compiled with {globals} and {body}")
    };
    let line = error.diagnostics[0].location.as_ref().and_then(|at| ir.lines().nth(at.line as usize - 1));
    assert!(line.is_some_and(|line| places.iter().any(|place| line.contains(place))), "{error}");
    assert!(error.diagnostics[0].message.contains(reason) && !error.to_string().contains("bug"), "{error}");
}

#[test]
fn an_instruction_of_another_stage() {
    for (header, call, stage) in [
        ("Vertex", "spirv void EmitVertex()", "geometry"),
        (COMPUTE, "spirv void SetMeshOutputsEXT(i32 1, i32 1)", "mesh"),
        (MESH, "spirv void EmitMeshTasksEXT(i32 1, i32 1, i32 1)", "task"),
        ("ClosestHitKHR", "spirv void IgnoreIntersectionKHR()", "any hit"),
        ("MissKHR", "%taken = spirv i1 ReportIntersectionKHR(float 1.0, i32 0)", "intersection"),
        ("Fragment", "spirv void ControlBarrier(i32 2, i32 2, i32 264)", "compute"),
        (COMPUTE, "spirv void BeginInvocationInterlockEXT()", "fragment"),
    ] {
        assert_refused(header, "", call, stage, &["spirv.call"]);
    }
}

#[test]
fn a_variable_of_another_stage() {
    for (header, words, stage) in [
        ("Vertex", "Input BuiltIn=InvocationId", "geometry"),
        ("Fragment", "Input BuiltIn=HitKindKHR", "closest hit"),
        ("RayGenerationKHR", "IncomingRayPayloadKHR", "miss"),
        ("MissKHR", "HitAttributeKHR", "intersection"),
        (COMPUTE, "TaskPayloadWorkgroupEXT", "mesh"),
        ("Vertex", "Workgroup", "compute"),
        ("Fragment", "Input Patch", "tessellation"),
        ("Vertex", "Input PerVertexKHR", "fragment"),
        ("Vertex", "Output PerPrimitiveEXT", "mesh"),
        ("Vertex", "Output Stream=1", "geometry"),
        ("Vertex", "Input XfbBuffer=0 XfbStride=4 Offset=0", "an input cannot"),
    ] {
        assert_refused(
            header,
            &format!("@odd = variable {words}: i32"),
            "put i32 = load i32, ptr @odd",
            stage,
            &["name=odd"],
        );
    }
}

#[test]
fn a_write_to_what_a_stage_only_reads() {
    for (header, class, reason) in [
        ("ClosestHitKHR", "HitAttributeKHR", "intersection"),
        ("MissKHR", "ShaderRecordBufferKHR", "read"),
        (MESH, "TaskPayloadWorkgroupEXT", "task"),
    ] {
        let globals = format!("@odd = variable {class}: {{ i32 }}");
        assert_refused(header, &globals, "store i32 1, ptr @odd", reason, &["store i32 1"]);
    }
}

#[test]
fn a_stage_without_the_modes_that_it_needs() {
    for (header, reason) in [
        ("Geometry InputPoints OutputVertices=1", "output primitive"),
        ("MeshEXT LocalSize=1,1,1 OutputTrianglesEXT OutputVertices=3", "count of output primitives"),
        ("TaskEXT", "size"),
        ("Vertex Quads", "Quads"),
        ("GLCompute LocalSize=nothing,1,1", "nothing"),
    ] {
        assert_refused(header, "", "", reason, &["spirv.entry"]);
    }
}

#[test]
fn an_input_for_each_vertex_that_is_no_array() {
    let header = "Geometry InputPoints OutputPoints OutputVertices=1";
    assert_refused(header, "@odd = variable Input: i32", "put i32 = load i32, ptr @odd", "array", &["name=odd"]);
}

#[test]
fn a_subpass_input_outside_a_fragment_shader() {
    let input = image(Kind::Float, spirv::Dim::DimSubpassData, 2);
    let body = format!(
        "%odd = descriptor Binding=0 InputAttachmentIndex=0: {input}
        put float = spirv float ImageRead({input} %odd, <2 x i32> zeroinitializer)"
    );
    assert_refused(COMPUTE, "", &body, "fragment", &["ImageRead", "name=odd"]);
}

#[test]
fn outputs_that_overlap_are_both_named() {
    let globals = "@fine = variable Output Location=5: float
        @wide = variable Output Location=0: <3 x double>
        @next = variable Output Location=1: float";
    let body = "store float 1.0, ptr @fine\nstore <3 x double> zeroinitializer, ptr @wide\nstore float 1.0, ptr @next";
    assert_refused("Vertex", globals, body, "wide", &["name=next"]);
}
