//! Structured, byte-address and constant buffers, counters, and push and specialisation constants.

use execution_tests::shader::{compute, compute_ir, workgroup};
use execution_tests::tools::refusal;
use execution_tests::vulkan::Resource;
use spirv_backend::Options;

/// Floats that equal their index, so that a value tells where it was read from.
fn counting(count: u16) -> Vec<f32> {
    (0..count).map(f32::from).collect()
}

#[test]
fn a_store_of_three_lanes_spares_the_fourth_word() {
    let buffer = Resource::storage(&counting(12));
    compute(
        r#"%Particle = type { <3 x float>, float, [2 x float] }
        %Particles = type target("spirv.VulkanBuffer", [0 x %Particle], 12, 1)"#,
        "%buffer = bind %Particles, 0
        %index = call i32 @in(i32 0)
        %first = call ptr addrspace(11) @res.getpointer(%Particles %buffer, i32 0)
        %other = call ptr addrspace(11) @res.getpointer(%Particles %buffer, i32 %index)
        %position = load <3 x float>, ptr addrspace(11) %first
        store <3 x float> %position, ptr addrspace(11) %other
        %age = getelementptr %Particle, ptr addrspace(11) %other, i32 0, i32 2, i32 %index
        store float -1.0, ptr addrspace(11) %age",
    )
    .input(&[1])
    .bind(0, &buffer)
    .run();
    assert_eq!(buffer.read::<f32>()[6..], [0.0, 1.0, 2.0, 9.0, 10.0, -1.0]);
}

#[test]
fn a_flat_matrix_moves_through_nested_arrays_of_vectors() {
    let buffer = Resource::storage(&counting(20));
    compute(
        r#"%Outer = type { <4 x float>, { [2 x [2 x <4 x float>]] } }
        %Buffer = type target("spirv.VulkanBuffer", %Outer, 12, 1)"#,
        "%buffer = bind %Buffer, 0
        %base = call ptr addrspace(11) @res.getbasepointer(%Buffer %buffer)
        %from = getelementptr %Outer, ptr addrspace(11) %base, i32 0, i32 1, i32 0, i32 1
        %to = call ptr addrspace(11) @res.getpointer(%Buffer %buffer, i32 1)
        %matrix = load <8 x float>, ptr addrspace(11) %from, align 4
        store <8 x float> %matrix, ptr addrspace(11) %to, align 4",
    )
    .bind(0, &buffer)
    .run();
    assert_eq!(buffer.read::<f32>()[..12], [0., 1., 2., 3., 12., 13., 14., 15., 16., 17., 18., 19.]);
}

#[test]
fn invocations_write_neighbouring_bytes() {
    let buffer = Resource::storage(&[0xee_u8; 68]);
    workgroup(
        64,
        "",
        "%buffer = bind %Bytes, 0
        %id = call i32 @row()
        %offset = add i32 %id, 1
        %pointer = call ptr addrspace(11) @res.getpointer(%Bytes %buffer, i32 %offset)
        %byte = trunc i32 %id to i8
        store i8 %byte, ptr addrspace(11) %pointer",
    )
    .bind(0, &buffer)
    .run();
    assert_eq!(buffer.read::<u8>(), [vec![0xee], (0..64).collect(), vec![0xee; 3]].concat());
}

#[test]
fn raw_loads_and_stores() {
    let buffer = Resource::storage(&[1, 2, 3, 4, 5]);
    compute(
        "",
        "%buffer = bind %Bytes, 0
        %offset = call i32 @in(i32 0)
        %pair = call <2 x i32> @res.load.rawbuffer(%Bytes %buffer, i32 %offset, i32 4)
        call void @res.store.rawbuffer(%Bytes %buffer, i32 0, <2 x i32> %pair, i32 4)",
    )
    .input(&[12])
    .bind(0, &buffer)
    .run();
    assert_eq!(buffer.read::<u32>(), [4, 5, 3, 4, 5]);
}

#[test]
fn the_length_of_a_buffer_counts_its_elements() {
    let buffer = Resource::storage(&counting(21));
    let outcome = compute(
        r#"%Triples = type target("spirv.VulkanBuffer", [0 x [3 x float]], 12, 0)"#,
        "%buffer = bind %Triples, 0
        put i32 = call i32 @res.getdimensions.x(%Triples %buffer)",
    )
    .bind(0, &buffer)
    .run();
    assert_eq!(outcome.all::<u32>(), [7]);
}

#[test]
fn cbuffer_members_skip_padding_and_deleted_members() {
    let buffer = Resource::uniform(&counting(16));
    let outcome = compute(
        r#"%Rows = type <{ [2 x <{ float, target("spirv.Padding", 12) }>], float }>
        %Layout = type <{ float, <2 x float>, target("spirv.Padding", 4), %Rows, float }>
        %Constants = type target("spirv.VulkanBuffer", %Layout, 2, 0)
        @cb = internal global %Constants poison
        @pair = external hidden addrspace(12) global <2 x float>
        @rows = external hidden addrspace(12) global %Rows
        @tail = external hidden addrspace(12) global float
        !hlsl.cbs = !{!0}
        !0 = !{ptr @cb, null, ptr addrspace(12) @pair, ptr addrspace(12) @rows, ptr addrspace(12) @tail}"#,
        r#"%handle = bind %Constants, 0
        store %Constants %handle, ptr @cb
        put <2 x float> = load <2 x float>, ptr addrspace(12) @pair, align 4
        %index = call i32 @in(i32 0)
        %row = getelementptr <{ float, target("spirv.Padding", 12) }>, ptr addrspace(12) @rows, i32 %index
        put float = load float, ptr addrspace(12) %row
        put float = load float, ptr addrspace(12) @tail"#,
    )
    .input(&[2])
    .bind(0, &buffer)
    .run();
    assert_eq!(outcome.all::<f32>(), [1.0, 2.0, 12.0, 13.0]);
}

#[test]
fn layout_types_give_the_offsets() {
    let buffer = Resource::uniform(&counting(12));
    let outcome = compute(
        r#"%Members = type <{ float, <2 x float>, float }>
        %Constants = type target("spirv.VulkanBuffer", target("spirv.Layout", %Members, 40, 4, 16, 36), 2, 0)
        @cb = internal global %Constants poison
        @a = external hidden addrspace(12) global float
        @b = external hidden addrspace(12) global <2 x float>
        @c = external hidden addrspace(12) global float
        !hlsl.cbs = !{!0}
        !0 = !{ptr @cb, ptr addrspace(12) @a, ptr addrspace(12) @b, ptr addrspace(12) @c}"#,
        "%handle = bind %Constants, 0
        store %Constants %handle, ptr @cb
        put float = load float, ptr addrspace(12) @a
        put <2 x float> = load <2 x float>, ptr addrspace(12) @b
        put float = load float, ptr addrspace(12) @c
        %member = call ptr addrspace(12) @res.getpointer(%Constants %handle, i32 2)
        put float = load float, ptr addrspace(12) %member",
    )
    .bind(0, &buffer)
    .run();
    assert_eq!(outcome.all::<f32>(), [1.0, 4.0, 5.0, 9.0, 9.0]);
}

#[test]
fn a_constant_buffer_is_copied_whole_and_indexed() {
    let buffer = Resource::uniform(&counting(8));
    let outcome = compute(
        r#"%Light = type <{ <4 x float>, <3 x float>, float }>
        %Constants = type target("spirv.VulkanBuffer", %Light, 2, 0)"#,
        "%copy = alloca [8 x float]
        %handle = bind %Constants, 0
        %base = call ptr addrspace(12) @res.getbasepointer(%Constants %handle)
        call void @llvm.memcpy.p0.p12.i32(ptr align 4 %copy, ptr addrspace(12) align 4 %base, i32 32, i1 false)
        %index = call i32 @in(i32 0)
        %local = getelementptr float, ptr %copy, i32 %index
        put float = load float, ptr %local
        %direct = getelementptr float, ptr addrspace(12) %base, i32 %index
        put float = load float, ptr addrspace(12) %direct",
    )
    .input(&[7])
    .bind(0, &buffer)
    .run();
    assert_eq!(outcome.all::<f32>(), [7.0, 7.0]);
}

#[test]
fn counters_return_the_slot_to_use() {
    let (buffer, counter) = (Resource::storage(&[0; 4]), Resource::storage(&[2]));
    let outcome = compute(
        "",
        "%buffer = bind %Words, 0
        %counter = call %Counter @res.counterhandlefromimplicitbinding(%Words %buffer, i32 0, i32 0)
        %slot = call i32 @res.updatecounter(%Counter %counter, i8 1)
        call void @set(%Words %buffer, i32 %slot, i32 9)
        put i32 = call i32 @res.updatecounter(%Counter %counter, i8 1)
        put i32 = call i32 @res.updatecounter(%Counter %counter, i8 -1)",
    )
    .bind(0, &buffer)
    .bind(1, &counter)
    .run();
    assert_eq!(
        (outcome.all::<u32>(), buffer.read::<u32>(), counter.read::<u32>()),
        (vec![3, 3], vec![0, 0, 9, 0], vec![3])
    );
    assert_eq!(outcome.module.reflection.descriptors[1].name, "resource.counter");
}

#[test]
fn push_constants() {
    let outcome = compute(
        "%Push = type { i32, [3 x i32], i16, i16 }
        @push = external hidden addrspace(13) externally_initialized global %Push",
        "%index = load i32, ptr addrspace(13) @push
        %element = getelementptr %Push, ptr addrspace(13) @push, i32 0, i32 1, i32 %index
        put i32 = load i32, ptr addrspace(13) %element
        %short = load i16, ptr addrspace(13) getelementptr (i8, ptr addrspace(13) @push, i64 18)
        put i32 = zext i16 %short to i32",
    )
    .with(|pass| pass.push_constants = vec![2, 10, 11, 12, 0x0007_0006])
    .run();
    assert_eq!(outcome.all::<u32>(), [12, 7]);
    assert_eq!(outcome.module.reflection.push_constants.unwrap().size, 20);
}

#[test]
fn specialisation_constants_have_defaults_and_take_values() {
    let test = || {
        compute(
            r#"declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
            declare i1 @_Z20__spirv_SpecConstantib(i32, i1)
            declare float @_Z20__spirv_SpecConstantif(i32, float)
            @count = internal addrspace(10) global i32 0
            !0 = !{!"fast"}"#,
            "%count = call i32 @_Z20__spirv_SpecConstantii(i32 1, i32 -3)
            store i32 %count, ptr addrspace(10) @count
            %loaded = load i32, ptr addrspace(10) @count
            put i32 = mul i32 %loaded, 2
            put i1 = call i1 @_Z20__spirv_SpecConstantib(i32 4, i1 true)
            %scale = call float @_Z20__spirv_SpecConstantif(i32 5, float 2.0)
            put i32 = fptosi float %scale to i32
            put i1 = call i1 @spv.named.boolean.spec.constant(i32 9, i1 false, metadata !0)
            put i32 = call i32 @_Z20__spirv_SpecConstantii(i32 1, i32 -3)",
        )
    };
    assert_eq!(test().run().all::<i32>(), [-6, 1, 2, 0, -3]);
    let outcome = test().with(|pass| pass.spec_constants = vec![(1, 21), (4, 0), (5, 8_f32.to_bits()), (9, 1)]).run();
    assert_eq!(outcome.all::<i32>(), [42, 0, 8, 1, 21]);
    let constants = outcome.module.reflection.spec_constants;
    assert_eq!(constants.iter().map(|constant| constant.id).collect::<Vec<_>>(), [1, 4, 5, 9]);
    assert_eq!(constants[3].name.as_deref(), Some("fast"));
}

#[test]
fn specialisation_constants_that_share_an_id_keep_their_own_defaults() {
    let test = || {
        compute(
            "declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
            declare i1 @_Z20__spirv_SpecConstantib(i32, i1)
            declare i16 @_Z20__spirv_SpecConstantis(i32, i16)",
            "put i32 = call i32 @_Z20__spirv_SpecConstantii(i32 1, i32 10)
            put i32 = call i32 @_Z20__spirv_SpecConstantii(i32 1, i32 20)
            put i1 = call i1 @_Z20__spirv_SpecConstantib(i32 1, i1 false)
            %short = call i16 @_Z20__spirv_SpecConstantis(i32 2, i16 -2)
            put i32 = sext i16 %short to i32",
        )
    };
    assert_eq!(test().run().all::<i32>(), [10, 20, 0, -2]);
    assert_eq!(test().with(|pass| pass.spec_constants = vec![(1, 1)]).run().all::<i32>(), [1, 1, 1, -2]);
}

#[test]
fn an_inline_spirv_type_takes_its_own_size_and_has_no_values() {
    let types = r#"%Triple = type target("spirv.Type", i32, target("spirv.Literal", 3), 23, 12, 4)
        %Record = type target("spirv.VulkanBuffer", { %Triple, i32 }, 12, 1)"#;
    let body = |access| {
        format!(
            "%buffer = bind %Record, 0
            %member = call ptr addrspace(11) @res.getpointer(%Record %buffer, i32 1)
            {access}, ptr addrspace(11) %member"
        )
    };
    let buffer = Resource::storage(&[10, 11, 12, 13]);
    assert_eq!(compute(types, &body("put i32 = load i32")).bind(0, &buffer).run().all::<u32>(), [13]);
    let message = refusal(&compute_ir(types, &body("%triple = load %Triple"), [1; 3]), &Options::default());
    assert!(message.contains("no type like `target(\"spirv.Type\""), "{message}");
}
