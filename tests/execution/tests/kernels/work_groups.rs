//! Work-item functions, barriers, atomics, collectives and asynchronous copies.

use execution_tests::kernel::{Argument, Range, bytes, compile_c, kernel, launch};
use execution_tests::tools::text;

#[test]
fn each_work_item_knows_its_place() {
    let outcome = kernel(
        "for (uint axis = 0; axis < hide(4); axis++) {
            put(get_global_id(axis)); put(get_local_id(axis)); put(get_group_id(axis)); put(get_global_offset(axis));
            put(get_global_size(axis)); put(get_local_size(axis)); put(get_num_groups(axis));
        }
        put(get_work_dim()); put(get_local_linear_id()); put(get_enqueued_local_size(1));",
    )
    .over(Range { offset: [10, 20, 30], global: [4, 3, 2], local: [2, 3, 1] })
    .run();
    let axes = [[13., 1., 1., 10., 4., 2., 2.], [22., 2., 0., 20., 3., 3., 1.], [31., 0., 1., 30., 2., 1., 2.]];
    let beyond = [0., 0., 0., 0., 1., 1., 1.];
    assert_eq!(outcome.rows[23], [axes.as_flattened(), &beyond, &[3., 5., 3.]].concat());
}

#[test]
fn barriers_publish_local_memory() {
    let outcome = kernel(
        "local int shared[4];
        size_t id = get_local_id(0);
        shared[id] = id;
        mem_fence(CLK_LOCAL_MEM_FENCE); write_mem_fence(CLK_LOCAL_MEM_FENCE);
        barrier(CLK_LOCAL_MEM_FENCE);
        read_mem_fence(CLK_LOCAL_MEM_FENCE);
        int other = shared[3 - id];
        work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
        shared[id] = other * 10;
        work_group_barrier(CLK_LOCAL_MEM_FENCE);
        put(shared[(id + 1) % 4]);
        // Between two barriers, this fence makes PoCL miscompile even its own build of the source.
        atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group);",
    );
    assert_eq!(outcome.over(Range::group(4)).run().integers(), [20, 10, 0, 30]);
}

#[test]
fn old_atomics() {
    let outcome = kernel(
        "int v = get_global_id(0) - 3;
        atomic_add(w, v); atomic_sub(w + 1, v); atomic_inc(w + 2); atomic_dec(w + 3);
        atomic_min(w + 4, v); atomic_max(w + 5, v); atomic_min((global uint *)w + 6, v); atomic_max((global uint *)w + 7, v);
        atomic_and(w + 8, v | 2); atomic_or(w + 9, v & 9); atomic_xor(w + 10, v);
        atomic_cmpxchg(w + 11, 6, 50); atomic_cmpxchg(w + 12, 7, 50); atomic_xchg((global float *)w + 13, 1.0f);
        atom_add(wide, 3000000000L);",
    )
    .after("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable")
    .taking("global int *w", Argument::Buffer(bytes(&[6; 14])))
    .taking("global long *wide", Argument::Buffer(bytes(&[0_i64])))
    .over(Range { local: [4, 1, 1], ..Range::group(16) })
    .run();
    assert_eq!(outcome.argument::<i32>(0), [78, -66, 22, -10, -3, 12, 0, -1, 2, 15, -10, 50, 6, 0x3f80_0000]);
    assert_eq!(outcome.argument::<i64>(1), [48_000_000_000]);
}

#[test]
fn c11_atomics() {
    let outcome = kernel(
        "local atomic_uint shared;
        atomic_init(&shared, 5);
        put(atomic_fetch_max_explicit(&shared, -1u, memory_order_relaxed, memory_scope_work_group));
        put(atomic_load_explicit(&shared, memory_order_acquire, memory_scope_work_group));
        atomic_store(word, 1);
        put(atomic_exchange(word, 2)); put(atomic_fetch_add(word, 3)); put(atomic_fetch_sub_explicit(word, 1, memory_order_acq_rel));
        put(atomic_fetch_or(word, 3)); put(atomic_fetch_xor(word, 1)); put(atomic_fetch_and(word, 3)); put(atomic_fetch_min(word, -4));
        int expected = 9;
        put(atomic_compare_exchange_strong(word, &expected, 7)); put(expected);
        put(atomic_compare_exchange_strong_explicit(word, &expected, 7, memory_order_acq_rel, memory_order_relaxed, memory_scope_device));
        expected = 7;
        while (!atomic_compare_exchange_weak(word, &expected, 8)) {}
        put(atomic_load(word));
        put(atomic_flag_test_and_set(flag)); put(atomic_flag_test_and_set(flag));
        atomic_flag_clear(flag);",
    )
    .taking("global atomic_int *word", Argument::Buffer(bytes(&[0])))
    .taking("global atomic_flag *flag", Argument::Buffer(bytes(&[0])))
    .run();
    assert_eq!(outcome.integers(), [5, 0xffff_ffff, 1, 2, 5, 4, 7, 6, 2, 0, -4, 1, 8, 0, 1]);
    assert_eq!(outcome.argument::<i32>(1), [0]);
}

#[test]
fn collectives() {
    for group in ["work_group", "sub_group"] {
        let body = "int v = (int[]){ 3, -1, 4, -5 }[get_local_id(0)];
            put(G_reduce_add(v)); put(G_reduce_min(v)); put(G_reduce_min((uint)v)); put(G_reduce_max((float)v));
            put(G_scan_inclusive_add((long)v)); put(G_scan_exclusive_add((float)v)); put(G_scan_inclusive_max(v));
            put(G_broadcast(v, 1)); put(G_all(v > 0) != 0); put(G_any(v > 0) != 0);";
        let outcome = kernel(&body.replace('G', group)).over(Range::group(4)).run();
        assert_eq!(outcome.rows[2], [1., -5., 3., 4., 6., 2., 4., -1., 0., 1.], "{group}");
    }
}

/// PoCL makes a sub-group of each line of a work-group.
#[test]
fn each_work_item_knows_its_sub_group() {
    let outcome = kernel(
        "sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        put(get_sub_group_size()); put(get_max_sub_group_size()); put(get_num_sub_groups());
        put(get_sub_group_id()); put(get_sub_group_local_id());",
    )
    .over(Range { offset: [0; 3], global: [4, 2, 1], local: [4, 2, 1] })
    .run();
    assert_eq!(outcome.rows[6], [4., 4., 2., 1., 2.]);
}

#[test]
fn asynchronous_copies() {
    let outcome = kernel(
        "local int2 shared[4];
        prefetch(data, 4);
        event_t events[2] = { async_work_group_copy(shared, data, 2, 0), async_work_group_strided_copy(shared + 2, data + 1, 2, 2, 0) };
        wait_group_events(2, events);
        put(shared[get_local_id(0)].y);
        event_t back = async_work_group_strided_copy(data, shared + 2, 2, 2, 0);
        wait_group_events(1, &back);",
    )
    .taking("global int2 *data", Argument::Buffer(bytes(&[0, 1, 2, 3, 4, 5, 6, 7])))
    .over(Range::group(4))
    .run();
    assert_eq!((outcome.integers(), outcome.argument::<i32>(0)), (vec![1, 3, 3, 7], vec![2, 3, 2, 3, 6, 7, 6, 7]));
}

#[test]
fn builtins_in_their_spirv_spelling() {
    let source = "__attribute__((overloadable)) size_t __spirv_BuiltInGlobalInvocationId(int);
        __attribute__((overloadable)) void __spirv_ControlBarrier(int, int, int);
        __attribute__((overloadable)) int __spirv_AtomicIAdd(global int *, int, int, int);
        __attribute__((overloadable)) int __spirv_ocl_s_max(int, int);
        extern constant ulong3 __spirv_BuiltInWorkgroupSize;
        kernel void spelled(global int *sum) {
            __spirv_ControlBarrier(2, 2, 0x110);
            __spirv_AtomicIAdd(sum, 1, 0, __spirv_ocl_s_max(__spirv_BuiltInGlobalInvocationId(0), 1) * __spirv_BuiltInWorkgroupSize.x);
        }";
    let module = compile_c(source, "spirv64", "-O2");
    assert!(text(&module).contains("OpControlBarrier"));
    let results = launch(&module.words, "spelled", Range::group(4), &[Argument::Buffer(bytes(&[0]))]);
    assert_eq!(results[0], bytes(&[28]));
}

#[test]
fn flags_and_tests_in_their_spirv_spelling() {
    let source = "#define OVERLOAD __attribute__((overloadable))
        OVERLOAD bool __spirv_AtomicFlagTestAndSet(global int *, int, int);
        OVERLOAD void __spirv_AtomicFlagClear(global int *, int, int);
        OVERLOAD char2 __spirv_IsNan(float2);
        OVERLOAD bool __spirv_Any(char2);
        OVERLOAD bool __spirv_All(char2);
        kernel void spelled(global int *data) {
            char2 nan = __spirv_IsNan(as_float2(vload2(0, data)));
            data[1] = __spirv_AtomicFlagTestAndSet(data, 1, 16);
            data[2] = __spirv_AtomicFlagTestAndSet(data, 1, 16);
            __spirv_AtomicFlagClear(data, 1, 16);
            vstore4((int4)(nan.x, nan.y, __spirv_Any(nan), __spirv_All(nan)), 0, data + 3);
        }";
    let words = compile_c(source, "spirv64", "-O2").words;
    let data = bytes(&[0, -1, 9, 9, 9, 9, 9]);
    let results = launch(&words, "spelled", Range::group(1), &[Argument::Buffer(data)]);
    assert_eq!(results[0], bytes(&[0, 0, 1, 0, -1, 1, 0]));
}
