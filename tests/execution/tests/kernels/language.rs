//! Arguments, pointers, functions and control flow.

use execution_tests::kernel::{Argument, Range, bytes, compile_c, kernel, launch, lower};
use execution_tests::tools::{compile, refusal, text};
use spirv_backend::Options;
use spirv_backend::reflection::ArgumentKind;

#[test]
fn arguments_of_each_kind() {
    let test = kernel(
        "scratch[1] = small + pair.b;
        put(scratch[1]); put(pair.a); put(wide.s7); put(table[2]); put(three.z);
        data[1] = data[0] * 2;",
    )
    .after("typedef struct { char a; long b; } Pair;")
    .taking("global int *data", Argument::Buffer(bytes(&[21, 0])))
    .taking("constant short *table", Argument::Buffer(bytes(&[1_i16, 2, -3])))
    .taking("local long *scratch", Argument::Local(16))
    .taking("char small", Argument::Value(bytes(&[-2_i8])))
    .taking("Pair pair", Argument::Value(bytes(&[5_i64, 1 << 40])))
    .taking("int8 wide", Argument::Value(bytes(&[0, 1, 2, 3, 4, 5, 6, 70])))
    .taking("float3 three", Argument::Value(bytes(&[1_f32, 2., 3., 0.])));

    let reflection = compile_c(&test.source(), "spirv64", "-O2").reflection;
    let kinds: Vec<_> = reflection.entry_points[0].arguments.iter().map(|argument| &argument.kind).collect();
    assert_eq!(kinds[..3], [&ArgumentKind::Global, &ArgumentKind::Constant, &ArgumentKind::Local]);
    let sizes =
        kinds.iter().filter_map(|kind| if let ArgumentKind::Value { size, .. } = kind { Some(*size) } else { None });
    assert_eq!(sizes.collect::<Vec<_>>(), [1, 16, 32, 16]);

    let outcome = test.run();
    assert_eq!((outcome.integers(), outcome.argument::<i32>(0)), (vec![(1 << 40) - 2, 5, 70, -3, 3], vec![21, 42]));
}

#[test]
fn structs_pass_through_calls_and_constant_memory() {
    let outcome = kernel(
        "Item item = grow(items[hide(1)]);
        put(item.tag); put(item.sizes[2]); put(items[1].sizes[2]); put(names[hide(1)][2]); put(*middle);",
    )
    .after(
        r#"typedef struct { char tag; int sizes[3]; } Item;
        constant Item items[] = { { 1, { 2, 3, 4 } }, { 5, { 6, 7, 8 } } };
        constant char *constant names[] = { "one", "two" };
        constant int *constant middle = &items[1].sizes[1];
        __attribute__((noinline)) Item grow(Item item) { item.tag++; item.sizes[2] *= 10; return item; }"#,
    )
    .run();
    assert_eq!(outcome.integers(), [6, 80, 8, i64::from(b'o'), 7]);
}

#[test]
fn generic_pointers_reach_each_address_space() {
    let outcome = kernel(
        "local int shared;
        int own = 3;
        shared = 2;
        int *all[] = { data, &shared, &own };
        for (int i = 0; i < hide(3); i++) put(twice(all[i]));
        put(*(global int *)all[hide(0)]); put(*to_global(all[hide(0)])); put(*to_local(all[hide(1)])); put(*to_private(all[hide(2)]));",
    )
    .after("__attribute__((noinline)) int twice(int *pointer) { return *pointer *= 2; }")
    .taking("global int *data", Argument::Buffer(bytes(&[1])));
    assert!(text(&compile_c(&outcome.source(), "spirv64", "-O2")).contains("OpGenericCastToPtrExplicit"));
    assert_eq!(outcome.run().integers(), [2, 4, 6, 2, 2, 4, 6]);
}

#[test]
fn pointers_are_compared_subtracted_and_cast() {
    let outcome = kernel(
        "global int *end = data + hide(4), *none = hide((global int *)0);
        put(end - data); put(end > data); put(none == 0);
        put(*(global uchar *)((ulong)end - 3));
        for (global int *at = end; at != data;) put(*--at & 255);",
    )
    .taking("global int *data", Argument::Buffer(bytes(&[1, 2, 3, 0x0904])))
    .run();
    assert_eq!(outcome.integers(), [4, 1, 1, 9, 4, 3, 2, 1]);
}

#[test]
fn control_flow_may_be_irreducible() {
    let outcome = kernel(
        "int n = hide(6), steps = 0;
        if (n % 2 == 0) goto even;
        odd: n = 3 * n + 1; steps++;
        even: n /= 2; steps++;
        switch (n) { case 1: break; case 5: put(-5); default: if (n % 2) goto odd; else goto even; }
        put(steps);",
    )
    .run();
    assert_eq!(outcome.integers(), [-5, 8]);
}

#[test]
fn wide_vectors() {
    let outcome = kernel(
        "int16 all = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) * hide(2);
        int8 sums = all.even + all.odd;
        put4(sums.s7410); put(all[hide(13)]);
        put4(shuffle(sums, (uint4)(hide(6u), 0, 1, 15))); put2(shuffle2(all.lo, all.hi, (uint2)(hide(9u), 1)));
        put(as_uchar16(sums.lo).s4);",
    )
    .run();
    assert_eq!(outcome.integers(), [58, 34, 10, 2, 26, 50, 2, 10, 58, 18, 2, 10]);
}

#[test]
fn attributes_become_execution_modes_in_a_version_that_runtimes_load() {
    let source = "__attribute__((reqd_work_group_size(2, 3, 4), work_group_size_hint(5, 6, 7), vec_type_hint(float4)))
        kernel void sized(global int *out) { *out = 1; }";
    for (triple, addressing) in [("spirv64", 64), ("spirv32", 32), ("spir64", 64), ("spir", 32)] {
        let module = compile_c(source, triple, "-O2");
        let text = text(&module);
        for expected in
            [&format!("Physical{addressing} OpenCL"), "LocalSize 2 3 4", "LocalSizeHint 5 6 7", "VecTypeHint 262149"]
        {
            assert!(text.contains(expected), "no {expected} in:\n{text}");
        }
        assert!(module.words[1] <= 0x1_0400);
    }
}

#[test]
fn the_version_of_opencl_c_reaches_the_runtime() {
    let source_line = |metadata: &str| {
        let ir = format!("target triple = \"spirv64\"\ndefine spir_kernel void @k() {{\n ret void\n}}\n{metadata}");
        let text = text(&compile(&ir, &Options::default()));
        text.lines().find_map(|line| line.trim().strip_prefix("OpSource ")).unwrap().to_owned()
    };
    assert_eq!(source_line("!opencl.ocl.version = !{!0}\n!0 = !{i32 1, i32 2}"), "OpenCL_C 102000");
    assert_eq!(
        source_line("!opencl.ocl.version = !{!0, !1}\n!0 = !{i32 2, i32 0}\n!1 = !{i32 1, i32 1}"),
        "OpenCL_C 200000"
    );
    assert_eq!(source_line(""), "OpenCL_C 300000");
}

#[test]
fn blocks_are_called_with_and_without_captures() {
    let source = "kernel void blocks(global int *data) {
        int step = data[0];
        int (^add)(int) = ^(int x) { return x + step; };
        int (^twice)(int) = ^(int x) { return 2 * x; };
        data[0] = twice(add(1));
    }";
    for optimisation in ["-O0", "-O2"] {
        let words = compile_c(source, "spirv64", optimisation).words;
        assert_eq!(launch(&words, "blocks", Range::group(1), &[Argument::Buffer(bytes(&[20]))]), [bytes(&[42])]);
    }
}

#[test]
fn what_is_not_supported_is_refused_and_not_imported() {
    for (parameter, statement, cause) in [
        ("read_only pipe int in", "int x; read_pipe(in, &x);", "pipes"),
        (
            "global int *out",
            "enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *out = 1; });",
            "device-side enqueue",
        ),
        ("write_only image2d_t image", "write_imagef(image, (int2)0, 1, (float4)1);", "mipmap level"),
        ("", "void __spirv_Unheard(void); __spirv_Unheard();", "names no SPIR-V instruction"),
    ] {
        let ir = lower(&format!("kernel void k({parameter}) {{ {statement} }}"), "spirv64", "-O2");
        let message = refusal(&ir, &Options::default());
        assert!(message.contains(cause), "{message}");
    }
}
