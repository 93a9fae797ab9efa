//! Buffer device addresses.

use execution_tests::shader::{Outcome, pipeline};
use execution_tests::symbols::{ARRAY_BUFFER, entry};
use execution_tests::vulkan::{Resource, Work, address};

/// `%root` points to the first of the buffers, by an address in the push constants. `@follow` loads a pointer.
#[track_caller]
fn run(invocations: u32, body: &str, buffers: &[&Resource]) -> Outcome {
    let shader = entry(
        &format!("GLCompute LocalSize={invocations},1,1"),
        "@pushed = variable PushConstant: { i64 }
        @index = variable Input BuiltIn=LocalInvocationIndex: i32
        define internal ptr @follow(ptr %link) {
          %address = load i64, ptr %link
          %pointer = spirv ptr ConvertUToPtr(i64 %address)
          ret ptr %pointer
        }",
        &format!("%root = call ptr @follow(ptr @pushed)\n%index = load i32, ptr @index\nrow %index\n{body}"),
    );
    let test = pipeline([shader], Work::Dispatch([1; 3])).with(|pass| {
        pass.push_constants = bytemuck::pod_collect_to_vec(&[address(0)]);
        pass.addressed = buffers.to_vec();
    });
    test.run()
}

#[test]
fn loads_and_stores_of_any_width_reach_device_memory() {
    let memory = Resource::storage(&[0x0403_0201_u32, 2.5_f32.to_bits(), 7, 8, 0, 0]);
    let outcome = run(
        1,
        "%byte.at = getelementptr i8, ptr %root, i32 2
        %byte = load i8, ptr %byte.at
        put i32 = zext i8 %byte to i32
        store i8 9, ptr %byte.at
        %end = getelementptr i32, ptr %root, i32 4
        %pair.at = getelementptr i32, ptr %end, i32 -2
        put <2 x i32> = load <2 x i32>, ptr %pair.at, align 8
        %float.at = getelementptr float, ptr %root, i32 1
        %float = load float, ptr %float.at
        %whole = fptoui float %float to i32
        put i32 %whole
        call void @llvm.memcpy(ptr align 4 %end, ptr align 4 %pair.at, i32 8, i1 false)",
        &[&memory],
    );
    assert_eq!(outcome.all::<u32>(), [3, 7, 8, 2]);
    assert_eq!(memory.read::<u32>(), [0x0409_0201, 2.5_f32.to_bits(), 7, 8, 7, 8]);
}

#[test]
fn an_address_is_a_number_that_may_be_odd() {
    let memory = Resource::storage(&[10_u8, 11, 12, 13, 14, 15, 16, 17]);
    let outcome = run(
        4,
        "%base = load i64, ptr @pushed
        %step = zext i32 %index to i64
        %address = add i64 %base, %step
        %pointer = spirv ptr ConvertUToPtr(i64 %address)
        put i32 = load i32, ptr %pointer, align 1",
        &[&memory],
    );
    assert_eq!(outcome.all::<[u8; 4]>(), [[10, 11, 12, 13], [11, 12, 13, 14], [12, 13, 14, 15], [13, 14, 15, 16]]);
}

#[test]
fn a_list_runs_through_several_buffers() {
    // A node is the address of the next, and a value.
    let first = Resource::storage(&[address(1) + 16, 1, 0, 1000]);
    let second = Resource::storage(&[address(0) + 16, 100, address(1), 10]);
    let outcome = run(
        1,
        "br label %node
      node:
        %at = phi ptr [%root, %entry], [%next, %onward]
        %value.at = getelementptr i8, ptr %at, i32 8
        put i32 = load i32, ptr %value.at
        store i32 0, ptr %value.at
        %link = load i64, ptr %at
        %is.last = icmp eq i64 %link, 0
        br i1 %is.last, label %done, label %onward
      onward:
        %next = call ptr @follow(ptr %at)
        br label %node
      done:",
        &[&first, &second],
    );
    assert_eq!(outcome.all::<u32>(), [1, 10, 100, 1000]);
    assert_eq!(second.read::<u64>(), [address(0) + 16, 0, address(1), 0]);
}

#[test]
fn each_invocation_descends_a_tree_by_its_own_bits() {
    // Three nodes of two links, and then four leaves.
    let at = |index: u64| address(0) + 8 * index;
    let tree = Resource::storage(&[at(2), at(4), at(9), at(8), at(7), at(6), 60, 70, 80, 90]);
    let outcome = run(
        4,
        "%high = lshr i32 %index, 1
        %upper = getelementptr i64, ptr %root, i32 %high
        %node = call ptr @follow(ptr %upper)
        %low = and i32 %index, 1
        %lower = getelementptr i64, ptr %node, i32 %low
        %leaf = call ptr @follow(ptr %lower)
        put i32 = load i32, ptr %leaf",
        &[&tree],
    );
    assert_eq!(outcome.all::<u32>(), [90, 80, 70, 60]);
}

#[test]
fn atomics_work_through_addresses() {
    let counters = Resource::storage(&[0_u32, 0, u32::MAX, 0]);
    run(
        16,
        "%sum = atomicrmw add ptr %root, i32 %index monotonic
        %most.at = getelementptr i32, ptr %root, i32 1
        %most = atomicrmw umax ptr %most.at, i32 %index acq_rel
        %wide.at = getelementptr i64, ptr %root, i32 1
        %wide = atomicrmw add ptr %wide.at, i64 1 monotonic",
        &[&counters],
    );
    assert_eq!(counters.read::<u32>(), [120, 15, 15, 1]);
}

#[test]
fn a_pointer_is_either_an_address_from_a_buffer_or_a_local() {
    let shader = entry(
        "GLCompute LocalSize=2,1,1",
        "@index = variable Input BuiltIn=LocalInvocationIndex: i32",
        &format!(
            "%table = descriptor Binding=0: {ARRAY_BUFFER} of <2 x i32>
            %links = call ptr @spirv.contents(i32 %table)
            %address = load <2 x i32>, ptr %links
            %far = spirv ptr ConvertUToPtr(<2 x i32> %address)
            %near = alloca i32
            store i32 5, ptr %near
            %index = load i32, ptr @index
            row %index
            %is.first = icmp eq i32 %index, 0
            %either = select i1 %is.first, ptr %near, ptr %far
            put i32 = load i32, ptr %either"
        ),
    );
    let table = Resource::storage(&[address(0) + 4]);
    let memory = Resource::storage(&[1_u32, 6]);
    let outcome =
        pipeline([shader], Work::Dispatch([1; 3])).bind(0, &table).with(|pass| pass.addressed = vec![&memory]).run();
    assert_eq!(outcome.all::<u32>(), [5, 6]);
    assert!(!outcome.module.reflection.requirements.device_features.contains(&"shaderInt64"));
}
