//! Specialisation constants as the sizes of workgroups and of arrays.

use execution_tests::shader::{Outcome, pipeline};
use execution_tests::symbols::entry;
use execution_tests::vulkan::Work;

/// The constant `width` is 2, unless it is `given`.
#[track_caller]
fn run(size: &str, globals: &str, body: &str, given: Option<u32>) -> Outcome {
    let shader = entry(
        &format!("GLCompute LocalSize={size}"),
        &format!(
            "@width = variable SpecConstant SpecId=5: i32 = 2
            @index = variable Input BuiltIn=LocalInvocationIndex: i32
            {globals}"
        ),
        &format!("%width = load i32, ptr @width\n%index = load i32, ptr @index\nrow %index\n{body}"),
    );
    pipeline([shader], Work::Dispatch([1; 3])).with(|pass| pass.spec_constants.extend(given.map(|it| (5, it)))).run()
}

#[test]
fn a_constant_is_the_size_of_the_workgroup() {
    let body = "put i32 = call i32 @spv.workgroup.size.i32(i32 1)";
    assert_eq!(run("2,width,1", "", body, Some(3)).all::<u32>(), [3; 6]);
    let by_default = run("2,width,1", "", body, None);
    assert_eq!(by_default.all::<u32>(), [2; 4]);
    let entry = &by_default.module.reflection.entry_points[0];
    assert_eq!((entry.workgroup_size, entry.workgroup_size_ids), (Some([2, 2, 1]), [None, Some(5), None]));
}

#[test]
fn a_constant_is_the_length_of_a_workgroup_array() {
    let body = "%own = getelementptr { i32, i32 }, ptr @shared, i32 %index, i32 1
        %square = mul i32 %index, %index
        store i32 %square, ptr %own
        call void @spv.group.memory.barrier.with.group.sync()
        %last = sub i32 %width, 1
        %opposite = sub i32 %last, %index
        %other = getelementptr { i32, i32 }, ptr @shared, i32 %opposite, i32 1
        put i32 = load i32, ptr %other";
    let shared = "@shared = variable Workgroup length=width: [1 x { i32, i32 }]";
    assert_eq!(run("width,1,1", shared, body, Some(6)).all::<u32>(), [25, 16, 9, 4, 1, 0]);
    assert_eq!(run("width,1,1", shared, body, None).all::<u32>(), [1, 0]);
}

#[test]
fn a_constant_is_the_length_of_a_local_array() {
    let body = "br label %fill
      fill:
        %i = phi i32 [0, %entry], [%next, %fill]
        %at = getelementptr i32, ptr @stack, i32 %i
        %value = mul i32 %i, 10
        store i32 %value, ptr %at
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, %width
        br i1 %more, label %fill, label %done
      done:
        put i32 = load i32, ptr %at
        put i32 = load i32, ptr getelementptr (i32, ptr @stack, i32 1)";
    let stack = "@stack = variable Private length=width: [1 x i32]";
    assert_eq!(run("1,1,1", stack, body, Some(40)).all::<u32>(), [390, 10]);
}

#[test]
fn an_array_of_constants_takes_consecutive_ids() {
    let weights = "@weights = variable SpecConstant SpecId=3: [2 x float] = [float 0.5, float 1.5]";
    let shader =
        entry("GLCompute LocalSize=1,1,1", weights, "put <2 x float> = load <2 x float>, ptr @weights, align 4");
    let test = pipeline([shader], Work::Dispatch([1; 3])).with(|pass| pass.spec_constants = vec![(4, 8_f32.to_bits())]);
    assert_eq!(test.run().all::<f32>(), [0.5, 8.0]);
}
