//! The six stages of a ray-tracing pipeline.

use execution_tests::shader::{Test, pipeline};
use execution_tests::symbols::{SCENE, entry};
use execution_tests::vulkan::{Geometry, Instance, Resource, Work};

/// A triangle that the ray from `(x, 0, 0)` along z meets after `depth`, with the weights 0.25 and 0.5.
pub fn triangle(x: f32, depth: f32) -> Instance {
    let corners = [[-0.125, -0.25, 0.0], [0.375, -0.25, 0.0], [-0.125, 0.25, 0.0]];
    Instance { translation: [x, 0.0, depth], ..Instance::new(Geometry::Triangles(vec![corners])) }
}

/// A box that the same ray enters after 1 and leaves after 9.
pub fn long_box(x: f32) -> Instance {
    let corners = [[-0.25, -0.25, 1.0], [0.25, 0.25, 9.0]];
    Instance { translation: [x, 0.0, 0.0], ..Instance::new(Geometry::Boxes(vec![corners])) }
}

/// The operands from the origin `%origin` on.
pub const RAY: &str = "<3 x float> %origin, float 0.0, <3 x float> <float 0.0, float 0.0, float 1.0>, float 100.0";
const INCOMING: &str = "@payload = variable IncomingRayPayloadKHR: [4 x float]";

/// Ray `i` starts at `(i, 0, 0)`, with a payload of zeros that it puts afterwards.
fn generation() -> String {
    entry(
        "RayGenerationKHR",
        "@launch = variable Input BuiltIn=LaunchIdKHR: <3 x i32>
        @payload = variable RayPayloadKHR: [4 x float]",
        &format!(
            "%scene = descriptor Binding=0: {SCENE}
            %launch = load i32, ptr @launch
            row %launch
            %x = uitofp i32 %launch to float
            %origin = vector float %x, 0.0, 0.0
            call void @llvm.memset(ptr @payload, i8 0, i32 16, i1 false)
            spirv void TraceRayKHR({SCENE} %scene, i32 0, i32 255, i32 0, i32 0, i32 0, {RAY}, ptr @payload)
            put <4 x float> = load <4 x float>, ptr @payload, align 4"
        ),
    )
}

/// Puts the ray's length in the first element of the payload.
fn miss() -> String {
    let globals = format!("{INCOMING}\n@length = variable Input BuiltIn=RayTmaxKHR: float");
    entry("MissKHR", &globals, "%length = load float, ptr @length\nstore float %length, ptr @payload")
}

/// Puts the distance and the two attributes in the payload, and adds the instance's custom index to its last element.
fn closest_hit() -> String {
    entry(
        "ClosestHitKHR",
        &format!(
            "{INCOMING}
            @attributes = variable HitAttributeKHR: <2 x float>
            @distance = variable Input BuiltIn=RayTmaxKHR: float
            @custom = variable Input BuiltIn=InstanceCustomIndexKHR: i32"
        ),
        "%distance = load float, ptr @distance
        store float %distance, ptr @payload
        call void @llvm.memcpy(ptr getelementptr (i8, ptr @payload, i32 4), ptr @attributes, i32 8, i1 false)
        %custom = load i32, ptr @custom
        %number = uitofp i32 %custom to float
        %last = getelementptr float, ptr @payload, i32 3
        %before = load float, ptr %last
        %after = fadd float %before, %number
        store float %after, ptr %last",
    )
}

fn trace<'r>(stages: impl IntoIterator<Item = String>, rays: u32, scene: &'r Resource) -> Test<'r> {
    pipeline(stages, Work::Trace([rays, 1, 1])).bind(0, scene).needs_vulkan(2)
}

#[test]
fn a_ray_brings_back_its_nearest_hit_or_its_miss() {
    let scene = Resource::scene(&[triangle(0.0, 5.0), Instance { custom_index: 7, ..triangle(0.0, 2.0) }]);
    let outcome = trace([generation(), miss(), closest_hit()], 2, &scene).run();
    assert_eq!(outcome.all::<[f32; 4]>(), [[2.0, 0.25, 0.5, 7.0], [100.0, 0.0, 0.0, 0.0]]);
}

#[test]
fn an_any_hit_shader_ignores_a_hit_from_within_a_call_and_keeps_what_it_wrote() {
    let any_hit = entry(
        "AnyHitKHR",
        &format!(
            "{INCOMING}
            @custom = variable Input BuiltIn=InstanceCustomIndexKHR: i32
            define internal void @see_through(ptr %tally) {{
              store float 100.0, ptr %tally
              spirv void IgnoreIntersectionKHR()
              unreachable
            }}"
        ),
        "%custom = load i32, ptr @custom
        %is.glass = icmp eq i32 %custom, 1
        br i1 %is.glass, label %glass, label %wall
      glass:
        call void @see_through(ptr getelementptr (i8, ptr @payload, i32 12))
        br label %wall
      wall:",
    );
    let clear = |custom_index, instance| Instance { opaque: false, custom_index, ..instance };
    let scene =
        Resource::scene(&[clear(1, triangle(0.0, 2.0)), clear(2, triangle(0.0, 5.0)), clear(1, triangle(1.0, 2.0))]);
    let outcome = trace([generation(), miss(), any_hit, closest_hit()], 2, &scene).run();
    assert_eq!(outcome.all::<[f32; 4]>(), [[5.0, 0.25, 0.5, 102.0], [100.0, 0.0, 0.0, 100.0]]);
}

#[test]
fn an_intersection_shader_reports_a_distance_and_attributes() {
    let intersection = entry(
        "IntersectionKHR",
        "@attributes = variable HitAttributeKHR: <2 x float>
        @origin = variable Input BuiltIn=WorldRayOriginKHR: <3 x float>
        @transform = variable Input BuiltIn=ObjectToWorldKHR: [12 x float]",
        "%x = load float, ptr @origin
        %shift = load float, ptr getelementptr (float, ptr @transform, i32 9)
        %attributes = vector float %x, %shift
        store <2 x float> %attributes, ptr @attributes
        %taken = spirv i1 ReportIntersectionKHR(float 4.0, i32 3)",
    );
    let scene = Resource::scene(&[long_box(1.125)]);
    let outcome = trace([generation(), miss(), intersection, closest_hit()], 2, &scene).run();
    assert_eq!(outcome.all::<[f32; 4]>(), [[100.0, 0.0, 0.0, 0.0], [4.0, 1.0, 1.125, 0.0]]);
}

#[test]
fn a_hit_traces_a_second_ray_with_a_payload_of_its_own() {
    let bounce = entry(
        "ClosestHitKHR",
        &format!("{INCOMING}\n@second = variable RayPayloadKHR: [4 x float]"),
        &format!(
            "%scene = descriptor Binding=0: {SCENE}
            %origin = vector float 50.0, 0.0, 0.0
            store float 1.0, ptr @second
            store float 3.0, ptr @payload
            spirv void TraceRayKHR({SCENE} %scene, i32 0, i32 255, i32 0, i32 0, i32 0, {RAY}, ptr @second)
            call void @llvm.memcpy(ptr getelementptr (i8, ptr @payload, i32 4), ptr @second, i32 4, i1 false)"
        ),
    );
    let scene = Resource::scene(&[triangle(0.0, 2.0)]);
    assert_eq!(trace([generation(), miss(), bounce], 1, &scene).run().all::<f32>(), [3.0, 100.0, 0.0, 0.0]);
}

#[test]
fn a_callable_shader_changes_bytes_of_its_data_by_its_record() {
    let caller = entry(
        "RayGenerationKHR",
        "@data = variable CallableDataKHR: { i32, [4 x i8] }",
        "store i32 5, ptr @data
        %bytes = getelementptr i8, ptr @data, i32 4
        store i32 u0x01020304, ptr %bytes
        spirv void ExecuteCallableKHR(i32 0, ptr @data)
        put i32 = load i32, ptr @data
        spirv void ExecuteCallableKHR(i32 0, ptr @data)
        put i32 = load i32, ptr @data
        put i32 = load i32, ptr %bytes",
    );
    // Only the caller reads the bytes as a word, and yet both must declare one type.
    let callable = entry(
        "CallableKHR",
        "@data = variable IncomingCallableDataKHR: { i32, [4 x i8] }
        @record = variable ShaderRecordBufferKHR: { i32, i32 }",
        "%factor = load i32, ptr @record
        %before = load i32, ptr @data
        %after = mul i32 %before, %factor
        store i32 %after, ptr @data
        %index = load i32, ptr getelementptr (i8, ptr @record, i32 4)
        %byte = getelementptr { i32, [4 x i8] }, ptr @data, i32 0, i32 1, i32 %index
        store i8 -1, ptr %byte",
    );
    let test = pipeline([caller, callable], Work::Trace([1; 3])).with(|pass| pass.shader_record = vec![3, 2]);
    assert_eq!(test.needs_vulkan(2).run().all::<u32>(), [15, 45, 0x01ff_0304]);
}

#[test]
fn the_length_of_a_ray_is_read_again_after_a_hit_is_reported() {
    let length = r#"@"spirv.variable Input of=test::main BuiltIn=RayTmaxKHR""#;
    let report = r#"@"spirv.call __spirv_ReportIntersectionKHR""#;
    let [first, second] = ["first", "second"].map(|name| {
        format!(
            "%{name} = load float, ptr {length}
            call void (i32, ptr, ...) {report}(i32 1, ptr %is.taken, i32 36, float %{name}, i32 34, i32 0)"
        )
    });
    let ir = format!(
        r#"{length} = global float undef
        declare void {report}(i32, ptr, ...)
        define void @"spirv.entry IntersectionKHR path=test::main"() {{
          %is.taken = alloca i8
          {first}
          {second}
          ret void
        }}"#
    );
    let module = execution_tests::tools::compile(&ir, &Default::default());
    assert_eq!(execution_tests::tools::text(&module).matches("OpLoad").count(), 2);
}
