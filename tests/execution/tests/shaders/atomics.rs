//! Atomics, barriers and group-shared memory.

use execution_tests::shader::{compute, workgroup};
use execution_tests::vulkan::Resource;

/// Has 16 invocations apply an atomic to a word that starts as 6, with operands from -3 to 12. Returns the last value.
fn contend(ty: &str, instruction: &str) -> u32 {
    let (start, cast) = if ty == "float" { (6_f32.to_bits(), "sitofp") } else { (6, "bitcast") };
    let buffer = Resource::storage(&[start]);
    let body = format!(
        "%buffer = bind %Buffer, 0
        %word = call ptr addrspace(11) @res.getpointer(%Buffer %buffer, i32 0)
        %id = call i32 @row()
        %number = sub i32 %id, 3
        %operand = {cast} i32 %number to {ty}
        %old = {instruction}"
    );
    workgroup(16, &format!(r#"%Buffer = type target("spirv.VulkanBuffer", [0 x {ty}], 12, 1)"#), &body)
        .bind(0, &buffer)
        .run();
    buffer.read()[0]
}

#[test]
fn integer_updates_lose_nothing() {
    let cases = [
        ("add", 78),
        ("sub", -66),
        ("and", 0),
        ("or", -1),
        ("xor", -10),
        ("min", -3),
        ("max", 12),
        ("umin", 0),
        ("umax", -1),
    ];
    for (operation, expected) in cases {
        let instruction = format!("atomicrmw {operation} ptr addrspace(11) %word, i32 %operand seq_cst");
        assert_eq!(contend("i32", &instruction) as i32, expected, "{operation}");
    }
    assert_eq!(contend("i32", "call i32 @spv.interlocked.add.i32.p11(ptr addrspace(11) %word, i32 %operand)"), 78);
    assert_eq!(contend("i32", "call i32 @spv.interlocked.or.i32.p11(ptr addrspace(11) %word, i32 %id)"), 15);
}

#[test]
fn updates_that_have_no_instruction_lose_nothing() {
    assert_eq!(contend("i32", "atomicrmw nand ptr addrspace(11) %word, i32 -1 monotonic"), 6);
    assert_eq!(contend("i32", "atomicrmw uinc_wrap ptr addrspace(11) %word, i32 9 monotonic"), 2);
    assert_eq!(contend("i32", "atomicrmw udec_wrap ptr addrspace(11) %word, i32 8 monotonic"), 8);
    assert_eq!(contend("i32", "atomicrmw sub ptr addrspace(11) %word, i8 1 monotonic"), 246);
}

#[test]
fn float_updates_lose_nothing() {
    for (operation, expected) in [("fadd", 78.0), ("fsub", -66.0), ("fmin", -3.0), ("fmax", 12.0)] {
        let instruction = format!("atomicrmw {operation} ptr addrspace(11) %word, float %operand monotonic");
        assert_eq!(f32::from_bits(contend("float", &instruction)), expected, "{operation}");
    }
}

#[test]
fn exchanges_return_the_old_value_in_each_storage_class() {
    for (space, pointer) in [(11, "%word"), (3, "@shared"), (0, "%local")] {
        let pointer = format!("ptr addrspace({space}) {pointer}");
        let body = format!(
            r#"%local = alloca i32
            %buffer = bind %Words, 0
            %word = call ptr addrspace(11) @res.getpointer(%Words %buffer, i32 0)
            store atomic i32 1, {pointer} release, align 4
            put i32 = atomicrmw xchg {pointer}, i32 2 syncscope("workgroup") acq_rel
            fence syncscope("device") seq_cst
            %missed = cmpxchg {pointer}, i32 9, i32 3 acq_rel acquire
            put i32 = extractvalue {{ i32, i1 }} %missed, 0
            put i1 = extractvalue {{ i32, i1 }} %missed, 1
            %hit = cmpxchg {pointer}, i32 2, i32 4 seq_cst seq_cst
            put i1 = extractvalue {{ i32, i1 }} %hit, 1
            put i32 = load atomic i32, {pointer} acquire, align 4"#
        );
        let buffer = Resource::storage(&[0]);
        let outcome = compute("@shared = external hidden addrspace(3) global i32", &body).bind(0, &buffer).run();
        assert_eq!(outcome.all::<u32>(), [1, 2, 0, 1, 4], "{pointer}");
    }
}

#[test]
fn wide_atomics_carry_between_words() {
    for (ty, offset) in [("i64", 1), ("i8", 8)] {
        let buffer = Resource::storage(&[0_u64; 2]);
        let body = format!(
            "%buffer = bind %Buffer, 0
            %pointer = call ptr addrspace(11) @res.getpointer(%Buffer %buffer, i32 {offset})
            %old = atomicrmw add ptr addrspace(11) %pointer, i64 3000000000 monotonic"
        );
        let globals = format!(r#"%Buffer = type target("spirv.VulkanBuffer", [0 x {ty}], 12, 1)"#);
        workgroup(16, &globals, &body).bind(0, &buffer).run();
        assert_eq!(buffer.read::<u64>(), [0, 48_000_000_000]);
    }
}

#[test]
fn barriers_publish_shared_bytes_across_subgroups() {
    for scope in ["group", "all"] {
        let body = format!(
            "%id = call i32 @row()
            %byte = trunc i32 %id to i8
            %mine = getelementptr i8, ptr addrspace(3) @shared, i32 %id
            store i8 %byte, ptr addrspace(3) %mine
            call void @spv.{scope}.memory.barrier()
            call void @spv.{scope}.memory.barrier.with.group.sync()
            %opposite = sub i32 31, %id
            %theirs = getelementptr i8, ptr addrspace(3) @shared, i32 %opposite
            %read = load i8, ptr addrspace(3) %theirs
            put i32 = zext i8 %read to i32"
        );
        let outcome = workgroup(32, "@shared = external hidden addrspace(3) global [8 x i32]", &body).run();
        assert_eq!(outcome.all::<u32>(), (0..32).rev().collect::<Vec<_>>());
    }
}

#[test]
fn the_device_barrier_publishes_buffers() {
    let buffer = Resource::storage(&[0; 32]);
    let body = "%buffer = bind %Words, 0
        %id = call i32 @row()
        call void @set(%Words %buffer, i32 %id, i32 %id)
        call void @spv.device.memory.barrier()
        call void @spv.device.memory.barrier.with.group.sync()
        %opposite = sub i32 31, %id
        put i32 = call i32 @get(%Words %buffer, i32 %opposite)";
    assert_eq!(workgroup(32, "", body).bind(0, &buffer).run().all::<u32>(), (0..32).rev().collect::<Vec<_>>());
}

#[test]
fn zeroed_shared_memory_starts_as_zero() {
    let outcome = workgroup(
        16,
        "@count = hidden addrspace(3) global i32 0",
        "%old = atomicrmw add ptr addrspace(3) @count, i32 1 monotonic
        call void @spv.group.memory.barrier.with.group.sync()
        put i32 = load i32, ptr addrspace(3) @count",
    )
    .run();
    assert_eq!(outcome.all::<u32>(), [16; 16]);
}
