//! Bindings, descriptor arrays and heaps, and handles as ordinary values.

use execution_tests::shader::{Test, compute, workgroup};
use execution_tests::tools::text;
use execution_tests::vulkan::{Image, Resource, vk};

/// Buffers that hold 10, 11 and so on.
fn numbered<const N: usize>() -> [Resource; N] {
    std::array::from_fn(|index| Resource::storage(&[10 + index as u32]))
}

fn as_array<'r>(test: Test<'r>, binding: u32, resources: &'r [Resource]) -> Test<'r> {
    resources.iter().fold(test, |test, resource| test.bind(binding, resource))
}

#[test]
fn implicit_bindings_fill_the_gaps_in_order() {
    let [a, b, c, d] = numbered();
    let outcome = compute(
        "",
        "%later = call %Words @res.handlefromimplicitbinding(i32 7, i32 0, i32 1, i32 0, ptr @name)
        %unused = call %Words @res.handlefromimplicitbinding(i32 5, i32 0, i32 1, i32 0, ptr @name)
        %explicit = bind %Words, 1
        %earlier = call %Words @res.handlefromimplicitbinding(i32 3, i32 0, i32 1, i32 0, ptr @name)
        %elsewhere = call %Words @res.handlefromimplicitbinding(i32 4, i32 2, i32 1, i32 0, ptr @name)
        put i32 = call i32 @get(%Words %earlier, i32 0)
        put i32 = call i32 @get(%Words %explicit, i32 0)
        put i32 = call i32 @get(%Words %later, i32 0)
        put i32 = call i32 @get(%Words %elsewhere, i32 0)",
    )
    .bind(0, &a)
    .bind(1, &b)
    .bind(2, &c)
    .bind_in(2, 0, &d)
    .run();
    assert_eq!(outcome.all::<u32>(), [10, 11, 12, 13]);
}

#[test]
fn a_bounded_array_takes_a_run_time_index_and_its_counters_follow() {
    let (buffers, counters) = (numbered::<3>(), numbered::<3>());
    let test = compute(
        "",
        "%index = call i32 @in(i32 0)
        %buffer = call %Words @res.handlefrombinding(i32 0, i32 0, i32 3, i32 %index, ptr @name)
        put i32 = call i32 @get(%Words %buffer, i32 0)
        %counter = call %Counter @res.counterhandlefrombinding(%Words %buffer, i32 0, i32 5)
        put i32 = call i32 @res.updatecounter(%Counter %counter, i8 -1)",
    );
    let outcome = as_array(as_array(test, 0, &buffers), 5, &counters).input(&[2]).run();
    assert_eq!(outcome.all::<u32>(), [12, 11]);
    assert_eq!(counters.map(|counter| counter.read::<u32>()[0]), [10, 11, 11]);
}

#[test]
fn each_lane_picks_from_unbounded_arrays() {
    let buffers = numbered::<4>();
    let images =
        [0_f32, 1., 2., 3.].map(|value| Resource::sampled(Image::flat(vk::Format::R32_SFLOAT, 1, 1), &[value]));
    let sampler = Resource::sampler(vk::Filter::NEAREST, false);
    let test = workgroup(
        4,
        r#"%Texture = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)"#,
        "%id = call i32 @row()
        %reversed = sub i32 3, %id
        %index = call i32 @res.nonuniformindex(i32 %reversed)
        %buffer = call %Words @res.handlefrombinding(i32 0, i32 0, i32 0, i32 %index, ptr @name)
        put i32 = call i32 @get(%Words %buffer, i32 0)
        %image = call %Texture @res.handlefrombinding(i32 0, i32 1, i32 0, i32 %index, ptr @name)
        %sampler = bind %Sampler, 2
        put float = call float @res.samplelevel(%Texture %image, %Sampler %sampler, <2 x float> zeroinitializer, float 0.0, <2 x i32> zeroinitializer)",
    );
    let outcome = as_array(as_array(test, 0, &buffers), 1, &images).bind(2, &sampler).run();
    assert_eq!(outcome.column::<u32>(0), [13, 12, 11, 10]);
    assert_eq!(outcome.column::<f32>(1), [3.0, 2.0, 1.0, 0.0]);
    assert_eq!(outcome.module.reflection.descriptors[0].count, None);

    // Lavapipe needs no decoration, but other drivers need it on these very values.
    let text = text(&outcome.module);
    let sampled_image = text.lines().find_map(|line| line.trim().split_once(" = OpSampledImage")).unwrap().0;
    assert!(text.contains(&format!("OpDecorate {sampled_image} NonUniform")), "{text}");
    for capability in ["StorageBufferArrayNonUniformIndexing", "SampledImageArrayNonUniformIndexing"] {
        assert!(text.contains(capability), "{text}");
    }
}

#[test]
fn the_heaps_of_resources_and_counters_follow_the_bindings() {
    let (bound, heap, counters) = (numbered::<1>(), numbered::<3>(), numbered::<3>());
    let test = compute(
        "",
        "%bound = bind %Words, 0
        put i32 = call i32 @get(%Words %bound, i32 0)
        %index = call i32 @in(i32 0)
        %words = call %Words @res.handlefromheap(i32 %index)
        put i32 = call i32 @get(%Words %words, i32 0)
        %bytes = call %Bytes @res.handlefromheap(i32 1)
        %pointer = call ptr addrspace(11) @res.getpointer(%Bytes %bytes, i32 0)
        put i32 = load i32, ptr addrspace(11) %pointer
        %counter = call %Counter @res.counterhandlefromheap(%Words %words)
        put i32 = call i32 @res.updatecounter(%Counter %counter, i8 1)",
    );
    let outcome = as_array(as_array(test.bind(0, &bound[0]), 1, &heap), 2, &counters).input(&[2]).run();
    assert_eq!(outcome.all::<u32>(), [10, 12, 11, 12]);
}

#[test]
fn images_and_samplers_have_a_heap_each() {
    let images =
        [[0_f32, 0.], [2., 4.]].map(|texels| Resource::sampled(Image::flat(vk::Format::R32_SFLOAT, 2, 1), &texels));
    let samplers = [vk::Filter::NEAREST, vk::Filter::LINEAR].map(|filter| Resource::sampler(filter, false));
    let test = compute(
        r#"%Texture = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)"#,
        "%index = call i32 @in(i32 0)
        %sampler = call %Sampler @res.handlefromheap(i32 %index)
        %image = call %Texture @res.handlefromheap(i32 %index)
        put float = call float @res.samplelevel(%Texture %image, %Sampler %sampler, <2 x float> splat (float 0.5), float 0.0, <2 x i32> zeroinitializer)",
    );
    assert_eq!(as_array(as_array(test, 0, &images), 1, &samplers).input(&[1]).run().all::<f32>(), [3.0]);
}

#[test]
fn handles_pass_through_aggregates_memory_phis_and_calls() {
    let [a, b, c] = numbered();
    let outcome = workgroup(
        3,
        "@kept = internal global { i32, %Words } poison
        define internal %Words @unwrap(ptr %holder) noinline {
          %whole = load { i32, %Words }, ptr %holder
          %handle = extractvalue { i32, %Words } %whole, 1
          ret %Words %handle
        }",
        "%table = alloca [3 x %Words]
        %a = bind %Words, 0
        %b = bind %Words, 1
        %c = bind %Words, 2
        %with.a = insertvalue [3 x %Words] poison, %Words %a, 2
        %with.b = insertvalue [3 x %Words] %with.a, %Words %b, 0
        %with.c = insertvalue [3 x %Words] %with.b, %Words %c, 1
        store [3 x %Words] %with.c, ptr %table
        %id = call i32 @row()
        %slot = getelementptr [3 x %Words], ptr %table, i32 0, i32 %id
        %chosen = load %Words, ptr %slot
        put i32 = call i32 @get(%Words %chosen, i32 0)
        br label %swap
      swap:
        %count = phi i32 [ 0, %entry ], [ %next, %swap ]
        %front = phi %Words [ %a, %entry ], [ %back, %swap ]
        %back = phi %Words [ %c, %entry ], [ %front, %swap ]
        %next = add i32 %count, 1
        %again = icmp ult i32 %count, %id
        br i1 %again, label %swap, label %done
      done:
        %last = icmp eq i32 %id, 2
        %picked = select i1 %last, %Words %b, %Words %front
        %wrapped = insertvalue { i32, %Words } poison, %Words %picked, 1
        store { i32, %Words } %wrapped, ptr @kept
        %unwrapped = call %Words @unwrap(ptr @kept)
        put i32 = call i32 @get(%Words %unwrapped, i32 0)",
    )
    .bind(0, &a)
    .bind(1, &b)
    .bind(2, &c)
    .run();
    assert_eq!(outcome.rows, [[11, 10], [12, 12], [10, 11]]);
}

#[test]
fn pointers_pass_through_phis_memory_and_integers() {
    let [a, b] = [[1, 2, 3], [10, 20, 30]].map(|words| Resource::storage(&words));
    let outcome = workgroup(
        2,
        "",
        "%slots = alloca [2 x ptr addrspace(11)]
        %a = bind %Words, 0
        %b = bind %Words, 1
        %to.a = call ptr addrspace(11) @res.getpointer(%Words %a, i32 0)
        %to.b = call ptr addrspace(11) @res.getpointer(%Words %b, i32 0)
        store ptr addrspace(11) %to.a, ptr %slots
        %second = getelementptr ptr addrspace(11), ptr %slots, i32 1
        store ptr addrspace(11) %to.b, ptr %second
        %id = call i32 @row()
        %slot = getelementptr ptr addrspace(11), ptr %slots, i32 %id
        %start = load ptr addrspace(11), ptr %slot
        %address = ptrtoint ptr addrspace(11) %start to i64
        %beyond = add i64 %address, 12
        %end = inttoptr i64 %beyond to ptr addrspace(11)
        br label %sum
      sum:
        %pointer = phi ptr addrspace(11) [ %end, %entry ], [ %previous, %sum ]
        %previous = getelementptr i32, ptr addrspace(11) %pointer, i32 -1
        put i32 = load i32, ptr addrspace(11) %previous
        %more = icmp ne ptr addrspace(11) %previous, %start
        br i1 %more, label %sum, label %done
      done:",
    )
    .bind(0, &a)
    .bind(1, &b)
    .run();
    assert_eq!(outcome.rows, [[3, 2, 1], [30, 20, 10]]);
}
