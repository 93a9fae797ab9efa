//! Built-in variables, stage inputs and outputs, and what only fragments can do.

use execution_tests::shader::{compute_ir, dispatch, draw, fragment, fragment_ir, full_screen_ir, vertex_ir};
use execution_tests::vulkan::{Image, Resource, vk::Format};

/// A render target that starts as -1 everywhere.
fn target(format: Format, channels: usize) -> Resource {
    Resource::sampled(Image::flat(format, 2, 2), &vec![-1_f32; 4 * channels])
}

#[test]
fn each_invocation_knows_its_place() {
    let mut body = "%x = call i32 @spv.thread.id.i32(i32 0)
        %y = call i32 @spv.thread.id.i32(i32 1)
        %z = call i32 @spv.thread.id.i32(i32 2)
        %at.x = icmp eq i32 %x, 7
        %at.y = icmp eq i32 %y, 4
        %at.z = icmp eq i32 %z, 6
        %at.xy = and i1 %at.x, %at.y
        %chosen = and i1 %at.xy, %at.z
        br i1 %chosen, label %report, label %done
      report:
        put i32 = call i32 @spv.flattened.thread.id.in.group()
        %axis = call i32 @in(i32 0)
        put i32 = call i32 @spv.group.id.i32(i32 %axis)\n"
        .to_owned();
    for name in ["group.id", "thread.id.in.group", "num.workgroups", "workgroup.size"] {
        (0..3).for_each(|axis| body += &format!("put i32 = call i32 @spv.{name}.i32(i32 {axis})\n"));
    }
    let outcome = dispatch(compute_ir("", &(body + "br label %done\ndone:"), [2, 3, 4]), [5, 2, 3]).input(&[2]).run();
    assert_eq!(outcome.all::<u32>(), [15, 1, 3, 1, 1, 1, 1, 2, 5, 2, 3, 2, 3, 4]);
}

#[test]
fn one_module_holds_several_entry_points() {
    let other = r#"define void @other() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
          put i32 2
          ret void
        }"#;
    let test = || dispatch(compute_ir(other, "put i32 1", [1; 3]), [1; 3]);
    assert_eq!(test().run().all::<u32>(), [1]);
    assert_eq!(test().with(|pass| pass.entry_points[0] = c"other").run().all::<u32>(), [2, 2]);
}

#[test]
fn vertex_and_instance_indices_place_the_triangles() {
    // Each instance is a triangle around the centre of one pixel on the diagonal.
    let vertex = vertex_ir(
        "@vertex = input i32, BuiltIn 42
        @instance = input i32, BuiltIn 43
        @position = output <4 x float>, BuiltIn 0
        @code = output <2 x i32>, Location 0
        @corners = internal addrspace(10) constant [3 x <2 x float>] [<2 x float> splat (float -1.0), <2 x float> <float 0.25, float -1.0>, <2 x float> <float -1.0, float 0.25>]",
        "%vertex = load i32, ptr addrspace(7) @vertex
        %instance = load i32, ptr addrspace(7) @instance
        %pointer = getelementptr <2 x float>, ptr addrspace(10) @corners, i32 %vertex
        %corner = load <2 x float>, ptr addrspace(10) %pointer
        %ids = insertelement <2 x i32> poison, i32 %instance, i32 0
        %both = shufflevector <2 x i32> %ids, <2 x i32> poison, <2 x i32> zeroinitializer
        %shift = uitofp <2 x i32> %both to <2 x float>
        %moved = fadd <2 x float> %corner, %shift
        %position = shufflevector <2 x float> %moved, <2 x float> <float 0.0, float 1.0>, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
        store <4 x float> %position, ptr addrspace(8) @position
        %code = add <2 x i32> %both, <i32 10, i32 20>
        store <2 x i32> %code, ptr addrspace(8) @code",
    );
    // Vulkan demands `Flat` on these inputs, and clang leaves it out.
    let fragment = fragment_ir(
        "@code = input <2 x i32>, Location 0
        @front = input i1, BuiltIn 17",
        "put <2 x i32> = load <2 x i32>, ptr addrspace(7) @code
        put i1 = load i1, ptr addrspace(7) @front",
    );
    assert_eq!(draw(vertex, fragment, 3, 2).run().rows, [&[10, 20, 0][..], &[], &[], &[11, 21, 0]]);
}

#[test]
fn attributes_are_interpolated_as_decorated() {
    let variables = |direction| {
        format!(
            "@smooth = {direction} float, Location 0
            @linear = {direction} float, Location 1, NoPerspective
            @flat = {direction} float, Location 2, Flat
            @packed = {direction} float, Location 2, Component 3, Flat
            @array = {direction} [2 x float], Location 3"
        )
    };
    let vertex = vertex_ir(
        &format!(
            "@corner = input <4 x float>, Location 0
            @value = input float, Location 1
            @position = output <4 x float>, BuiltIn 0
            {}",
            variables("output")
        ),
        "%corner = load <4 x float>, ptr addrspace(7) @corner
        store <4 x float> %corner, ptr addrspace(8) @position
        %value = load float, ptr addrspace(7) @value
        store float %value, ptr addrspace(8) @smooth
        store float %value, ptr addrspace(8) @linear
        store float %value, ptr addrspace(8) @flat
        store float 7.0, ptr addrspace(8) @packed
        store <2 x float> <float 8.0, float 9.0>, ptr addrspace(8) @array, align 4",
    );
    let fragment = fragment_ir(
        &variables("input"),
        "put float = load float, ptr addrspace(7) @smooth
        put float = load float, ptr addrspace(7) @linear
        put float = load float, ptr addrspace(7) @flat
        put float = load float, ptr addrspace(7) @packed
        %index = call i32 @in(i32 0)
        %element = getelementptr float, ptr addrspace(7) @array, i32 %index
        put float = load float, ptr addrspace(7) %element",
    );
    // The second corner is twice as far away. At the first pixel the weights are 3/4, 1/8 and 1/8.
    let corners = Resource::storage(&[[-1_f32, -1., 0., 1.], [6., -2., 0., 2.], [-1., 3., 0., 1.]]);
    let values = Resource::storage(&[1_f32, 121., 1.]);
    let attributes = vec![(&corners, Format::R32G32B32A32_SFLOAT, 16), (&values, Format::R32_SFLOAT, 4)];
    let outcome = draw(vertex, fragment, 3, 1).input(&[1]).with(|pass| pass.attributes = attributes).run();
    assert_eq!(outcome.first::<f32>().into_iter().map(f32::round).collect::<Vec<_>>(), [9.0, 16.0, 1.0, 7.0, 9.0]);
}

#[test]
fn booleans_pass_between_stages_as_words() {
    let vertex = vertex_ir(
        "@corner = input <4 x float>, Location 0
        @position = output <4 x float>, BuiltIn 0
        @one = output i32, Location 0
        @three = output <3 x i32>, Location 1",
        "%corner = load <4 x float>, ptr addrspace(7) @corner
        store <4 x float> %corner, ptr addrspace(8) @position
        store i32 256, ptr addrspace(8) @one
        store <3 x i32> <i32 1, i32 0, i32 2>, ptr addrspace(8) @three",
    );
    let fragment = fragment_ir(
        "@one = input i1, Location 0
        @three = input <3 x i1>, Location 1",
        "put i1 = load i1, ptr addrspace(7) @one
        put <3 x i1> = load <3 x i1>, ptr addrspace(7) @three",
    );
    let corners = Resource::storage(&[[-1_f32, -1., 0., 1.], [3., -1., 0., 1.], [-1., 3., 0., 1.]]);
    let attributes = vec![(&corners, Format::R32G32B32A32_SFLOAT, 16)];
    assert_eq!(draw(vertex, fragment, 3, 1).with(|pass| pass.attributes = attributes).run().rows[0], [1, 1, 0, 1]);
}

#[test]
fn several_render_targets_of_several_types() {
    let targets =
        [target(Format::R32G32B32A32_SFLOAT, 4), target(Format::R32_UINT, 1), target(Format::R32G32_SFLOAT, 2)];
    fragment(
        "@colour = output <4 x float>, Location 0
        @pixel = output i32, Location 1
        @pair = output <2 x float>, Location 2",
        "%position = load <4 x float>, ptr addrspace(7) @coordinates
        store <4 x float> %position, ptr addrspace(8) @colour
        %pixel = call i32 @row()
        store i32 %pixel, ptr addrspace(8) @pixel
        store float 5.0, ptr addrspace(8) @pair
        store float 6.0, ptr addrspace(8) getelementptr (i8, ptr addrspace(8) @pair, i32 4)",
    )
    .with(|pass| pass.targets = targets.iter().collect())
    .run();
    assert_eq!(targets[0].read::<[f32; 4]>()[1], [1.5, 0.5, 0.0, 1.0]);
    assert_eq!(targets[1].read::<u32>(), [0, 1, 2, 3]);
    assert_eq!(targets[2].read::<[f32; 2]>(), [[5.0, 6.0]; 4]);
}

#[test]
fn derivatives() {
    // The value is 2 * x * y * y, which makes the quad 0.25, 0.75 above 2.25, 6.75.
    let mut body = "%x = load float, ptr addrspace(7) @coordinates
        %y = load float, ptr addrspace(7) getelementptr (i8, ptr addrspace(7) @coordinates, i32 4)
        %xy = fmul float %x, %y
        %xyy = fmul float %xy, %y
        %value = fmul float %xyy, 2.0
        %plane = call float @llvm.fmuladd.f32(float %y, float -3.0, float %x)
        put float = call float @spv.ddx.fine.f32(float %value)
        put float = call float @spv.ddy.fine.f32(float %value)
        %half = fptrunc float %plane to half
        %slope = call half @spv.ddy.f16(half %half)
        put float = fpext half %slope to float\n"
        .to_owned();
    for name in ["ddx", "ddy", "ddx.coarse", "ddy.coarse", "fwidth"] {
        body += &format!("put float = call float @spv.{name}.f32(float %plane)\n");
    }
    let outcome = fragment("", &body).run();
    assert_eq!(outcome.column::<f32>(0), [0.5, 0.5, 4.5, 4.5]);
    assert_eq!(outcome.column::<f32>(1), [2.0, 6.0, 2.0, 6.0]);
    assert_eq!(outcome.first::<f32>()[2..], [-3.0, 1.0, -3.0, 1.0, -3.0, 4.0]);
}

#[test]
fn a_discarded_fragment_writes_nothing_more_and_still_serves_derivatives() {
    let colour = target(Format::R32_SFLOAT, 1);
    let outcome = fragment(
        "@colour = output float, Location 0
        define internal void @clip(i1 %outside) {
          br i1 %outside, label %discard, label %keep
        discard:
          call void @spv.discard()
          br label %keep
        keep:
          ret void
        }",
        "put i32 1
        %pixel = call i32 @row()
        %second = icmp eq i32 %pixel, 1
        call void @clip(i1 %second)
        put i32 2
        %tripled = mul i32 %pixel, 3
        %value = uitofp i32 %tripled to float
        %slope = call float @spv.ddx.fine.f32(float %value)
        store float %slope, ptr addrspace(8) @colour",
    )
    .with(|pass| pass.targets = vec![&colour])
    .run();
    assert_eq!(outcome.rows, [&[1, 2][..], &[1], &[1, 2], &[1, 2]]);
    assert_eq!(colour.read::<f32>(), [3.0, -1.0, 3.0, 3.0]);
}

#[test]
fn writing_the_depth_declares_that_it_is_replaced() {
    let outcome = fragment("@depth = output float, BuiltIn 22", "store float 0.5, ptr addrspace(8) @depth").run();
    assert!(execution_tests::tools::text(&outcome.module).contains("DepthReplacing"));
}

#[test]
fn an_array_between_stages_reaches_a_function_that_is_called_through_a_pointer() {
    let output = "@pair = external addrspace(8) global [2 x float], !spirv.Decorations !{!{i32 30, i32 0}}";
    let store = "store [2 x float] [float 2.0, float 2.0], ptr addrspace(8) @pair";
    let vertex = format!("{}\n{output}", full_screen_ir().replace("%right =", &format!("{store}\n%right =")));
    let functions = "@pair = input [2 x float], Location 0, Flat
        define internal float @first() {
          %first = load float, ptr addrspace(7) @pair
          ret float %first
        }
        define internal float @nothing() {
          ret float 0.0
        }";
    let body = "%choice = call i32 @in(i32 0)
        %is.first = icmp eq i32 %choice, 0
        %callee = select i1 %is.first, ptr @first, ptr @nothing
        put float = call float %callee()";
    assert_eq!(draw(vertex, fragment_ir(functions, body), 3, 1).run().first::<f32>(), [2.0]);
}
