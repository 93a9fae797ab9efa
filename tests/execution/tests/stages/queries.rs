//! Ray queries.

use execution_tests::shader::{full_screen_ir, pipeline};
use execution_tests::symbols::{QUERY, SCENE, entry};
use execution_tests::vulkan::{Instance, Resource, Work};

use crate::rays::{RAY, long_box, triangle};
use crate::{ONE_TRIANGLE, canvas, draw_on};

/// `@cast` runs a query from `(x, 0, 0)`. It takes boxes to be hit after 3, and sees through the custom index 1.
fn casting() -> String {
    format!(
        "define internal i32 @cast(float %x) {{
        start:
          %scene = descriptor Binding=0: {SCENE}
          %origin = vector float %x, 0.0, 0.0
          %query = spirv {QUERY} RayQueryVariable()
          spirv void RayQueryInitializeKHR({QUERY} %query, {SCENE} %scene, i32 0, i32 255, {RAY})
          br label %proceed
        proceed:
          %more = spirv i1 RayQueryProceedKHR({QUERY} %query)
          br i1 %more, label %candidate, label %done
        candidate:
          call void @judge(i32 %query)
          br label %proceed
        done:
          ret i32 %query
        }}
        define internal void @judge(i32 %query) {{
          %kind = spirv i32 RayQueryGetIntersectionTypeKHR({QUERY} %query, i32 0)
          %is.box = icmp eq i32 %kind, 1
          br i1 %is.box, label %box, label %triangle
        box:
          spirv void RayQueryGenerateIntersectionKHR({QUERY} %query, float 3.0)
          ret void
        triangle:
          %custom = spirv i32 RayQueryGetIntersectionInstanceCustomIndexKHR({QUERY} %query, i32 0)
          %is.glass = icmp eq i32 %custom, 1
          br i1 %is.glass, label %ignore, label %confirm
        confirm:
          spirv void RayQueryConfirmIntersectionKHR({QUERY} %query)
          br label %ignore
        ignore:
          ret void
        }}
        ; The distance to the hit, or -1.
        define internal float @distance(i32 %query) {{
          %kind = spirv i32 RayQueryGetIntersectionTypeKHR({QUERY} %query, i32 1)
          %missed = icmp eq i32 %kind, 0
          br i1 %missed, label %miss, label %hit
        hit:
          %t = spirv float RayQueryGetIntersectionTKHR({QUERY} %query, i32 1)
          ret float %t
        miss:
          ret float -1.0
        }}"
    )
}

/// At x = 0 a wall behind glass, at 1 a box, and at 2 nothing.
fn scene() -> Resource {
    let clear = |custom_index, instance| Instance { opaque: false, custom_index, ..instance };
    Resource::scene(&[clear(1, triangle(0.0, 2.0)), clear(2, triangle(0.0, 5.0)), long_box(1.0)])
}

#[track_caller]
fn compute(body: &str) -> Vec<f32> {
    let shader = entry("GLCompute LocalSize=1,1,1", &casting(), body);
    pipeline([shader], Work::Dispatch([1; 3])).bind(0, &scene()).needs_vulkan(2).input(&[3]).run().all()
}

#[test]
fn a_query_goes_through_calls_and_is_started_anew_in_a_loop() {
    let distances = compute(
        "%count = call i32 @in(i32 0)
        br label %each
      each:
        %i = phi i32 [0, %entry], [%next, %each]
        %x = uitofp i32 %i to float
        %query = call i32 @cast(float %x)
        put float = call float @distance(i32 %query)
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, %count
        br i1 %more, label %each, label %done
      done:",
    );
    assert_eq!(distances, [5.0, 3.0, -1.0]);
}

#[test]
fn two_queries_live_at_once_and_are_chosen_at_run_time() {
    let seen = compute(&format!(
        "%wall = call i32 @cast(float 0.0)
        %box = call i32 @cast(float 1.0)
        put <2 x float> = spirv <2 x float> RayQueryGetIntersectionBarycentricsKHR({QUERY} %wall, i32 1)
        put <3 x float> = spirv <3 x float> RayQueryGetIntersectionObjectToWorldKHR({QUERY} %wall, i32 1, i32 3)
        %three = call i32 @in(i32 0)
        %is.three = icmp eq i32 %three, 3
        %chosen = select i1 %is.three, i32 %box, i32 %wall
        put float = call float @distance(i32 %chosen)"
    ));
    assert_eq!(seen, [0.25, 0.5, 0.0, 0.0, 5.0, 3.0]);
}

#[test]
fn a_fragment_casts_a_ray() {
    let fragment = entry(
        "Fragment",
        &format!(
            "@pixel = variable Input BuiltIn=FragCoord: <4 x float>
            @colour = variable Output: <4 x float>
            {}",
            casting()
        ),
        "%centre = load float, ptr @pixel
        %x = fsub float %centre, 0.5
        %query = call i32 @cast(float %x)
        %distance = call float @distance(i32 %query)
        %colour = vector float %distance, 0.0, 0.0, 0.0
        store <4 x float> %colour, ptr @colour",
    );
    let scene = scene();
    let pixels =
        draw_on(&canvas(), pipeline([full_screen_ir(), fragment], ONE_TRIANGLE).bind(0, &scene).needs_vulkan(2));
    assert_eq!(Vec::from_iter(pixels.iter().map(|pixel| pixel[0])), [5.0, 3.0, 5.0, 3.0]);
}

#[test]
fn a_vertex_casts_a_ray() {
    let body = "%query = call i32 @cast(float 1.0)\nput float = call float @distance(i32 %query)";
    let stages = [entry("Vertex", &casting(), body), entry("Fragment", "", "")];
    assert_eq!(pipeline(stages, ONE_TRIANGLE).bind(0, &scene()).needs_vulkan(2).run().all::<f32>(), [3.0]);
}
