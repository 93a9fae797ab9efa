//! Which binding a resource gets, and what the module says of how it is used.

use execution_tests::shader::{compute, compute_ir, fragment, fragment_ir, vertex_ir, workgroup};
use execution_tests::tools::{compile, refusal, text};
use execution_tests::vulkan::{Image, Resource, vk};
use spirv_backend::reflection::{DescriptorKind, Reflection};
use spirv_backend::{Compiled, Options};

const TEXTURE: &str = r#"%Texture = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)"#;
const STORAGE: &str = r#"%Storage = type target("spirv.Image", i32, 1, 2, 0, 0, 2, 33)"#;

fn reflect(ir: &str) -> Reflection {
    compile(ir, &Options::default()).reflection
}

/// The decorations of the variable at a binding of set 0, or of its members.
fn decorations(module: &Compiled, binding: u32) -> Vec<String> {
    let text = text(module);
    let lines: Vec<Vec<_>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let has = |id: &str, rest: &[&str]| lines.iter().any(|words| words.get(1) == Some(&id) && words[2..] == *rest);
    let decorated = lines.iter().filter(|words| words.first() == Some(&"OpDecorate"));
    let is_there = |id| has(id, &["DescriptorSet", "0"]) && has(id, &["Binding", &binding.to_string()]);
    decorated.filter(|words| is_there(words[1])).map(|words| words[2].to_owned()).collect()
}

fn is_decorated(module: &Compiled, binding: u32, name: &str) -> bool {
    decorations(module, binding).iter().any(|decoration| decoration == name)
}

#[test]
fn stages_that_use_different_resources_of_one_header_agree_on_their_numbers() {
    let using = |orders: &[u32]| -> String {
        let read = |order| {
            format!(
                "%h{order} = call %Words @res.handlefromimplicitbinding(i32 {order}, i32 0, i32 1, i32 0, ptr @name)
                put i32 = call i32 @get(%Words %h{order}, i32 0)\n"
            )
        };
        orders.iter().map(read).collect()
    };
    let bindings =
        |ir: String| Vec::from_iter(reflect(&ir).descriptors.iter().filter(|it| it.implicit).map(|it| it.binding));
    let all = bindings(fragment_ir("", &using(&[0, 1, 2])));
    assert_eq!(bindings(vertex_ir("", &using(&[0, 2]))), [all[0], all[2]]);
    assert_eq!(bindings(fragment_ir("", &using(&[1]))), [all[1]]);
    assert_eq!(bindings(compute_ir("", &using(&[1, 2]), [1; 3])), [0, 1], "a compute shader stands alone");
}

#[test]
fn two_kinds_of_resource_on_one_binding_are_an_error() {
    let body = "%buffer = bind %Words, 4
        put i32 = call i32 @get(%Words %buffer, i32 0)
        %texture = bind %Texture, 4
        put <2 x i32> = call <2 x i32> @res.getdimensions.xy(%Texture %texture)";
    assert!(refusal(&compute_ir(TEXTURE, body, [1; 3]), &Options::default()).contains("binding 4"));
}

#[test]
fn one_descriptor_serves_a_texture_and_the_sampler_on_its_binding() {
    let sampler = Resource::sampler(vk::Filter::LINEAR, false);
    let both = Resource::sampled(Image::flat(vk::Format::R32_SFLOAT, 2, 1), &[2_f32, 6.0]).combined(&sampler);
    let body = "%texture = bind %Texture, 1
        %sampler = bind %Sampler, 1
        put float = call float @res.sample(%Texture %texture, %Sampler %sampler, <2 x float> splat (float 0.5), <2 x i32> zeroinitializer)";
    let outcome = fragment(TEXTURE, body).bind(1, &both).run();
    assert_eq!(outcome.first::<f32>(), [4.0]);
    let in_set = outcome.module.reflection.descriptors.iter().filter(|descriptor| descriptor.set == 0);
    assert_eq!(Vec::from_iter(in_set.map(|descriptor| descriptor.kind)), [DescriptorKind::CombinedImageSampler]);
}

#[test]
fn a_heap_of_several_kinds_asks_for_mutable_descriptors() {
    let buffer = "%buffer = call %Words @res.handlefromheap(i32 3)\nput i32 = call i32 @get(%Words %buffer, i32 0)\n";
    let image = "%image = call %Storage @res.handlefromheap(i32 4)
        put <2 x i32> = call <2 x i32> @res.getdimensions.xy(%Storage %image)";
    let asks = |body: &str| {
        let needs = reflect(&compute_ir(STORAGE, body, [1; 3])).requirements;
        [
            needs.device_features.contains(&"mutableDescriptorType"),
            needs.device_extensions.contains(&"VK_EXT_mutable_descriptor_type"),
        ]
    };
    assert_eq!(asks(buffer), [false; 2]);
    assert_eq!(asks(&format!("{buffer}{image}")), [true; 2]);
}

#[test]
fn a_write_through_one_binding_is_seen_through_another() {
    let buffer = Resource::storage(&[1_u32]);
    let body = "%reader = bind %Words, 0
        %writer = bind %Words, 1
        put i32 = call i32 @get(%Words %reader, i32 0)
        call void @set(%Words %writer, i32 0, i32 8)
        put i32 = call i32 @get(%Words %reader, i32 0)";
    let outcome = compute("", body).bind(0, &buffer).bind(1, &buffer).run();
    assert_eq!(outcome.all::<u32>(), [1, 8]);
    assert!([0, 1].iter().all(|&binding| is_decorated(&outcome.module, binding, "Aliased")));
}

#[test]
fn a_resource_says_whether_it_is_read_and_written() {
    let [source, target] =
        [[5_u32], [0]].map(|texel| Resource::storage_image(Image::flat(vk::Format::R32_UINT, 1, 1), &texel));
    let body = "%source = bind %Storage, 0
        %target = bind %Storage, 1
        %texel = call i32 @res.load.typedbuffer(%Storage %source, <2 x i32> zeroinitializer)
        call void @res.store.typedbuffer(%Storage %target, <2 x i32> zeroinitializer, i32 %texel)";
    let module = compute(STORAGE, body).bind(0, &source).bind(1, &target).run().module;
    assert_eq!(target.read::<u32>(), [5]);
    let access = |binding| ["NonWritable", "NonReadable"].map(|name| is_decorated(&module, binding, name));
    assert_eq!([access(0), access(1)], [[true, false], [false, true]]);
    assert_eq!(Vec::from_iter(module.reflection.descriptors.iter().map(|it| it.written)), [false, true]);
}

#[test]
fn a_fragment_that_only_reads_a_writable_buffer_needs_no_feature() {
    let buffer = Resource::storage(&[9_u32]);
    let target = Resource::sampled(Image::flat(vk::Format::R32_UINT, 1, 1), &[0_u32]);
    let body = "%buffer = bind %Words, 0
        %word = call i32 @get(%Words %buffer, i32 0)
        store i32 %word, ptr addrspace(8) @colour";
    let outcome = fragment("@colour = output i32, Location 0", body)
        .bind(0, &buffer)
        .with(|pass| pass.targets = vec![&target])
        .run();
    assert_eq!(target.read::<u32>(), [9]);
    assert_eq!(outcome.module.reflection.requirements.device_features, [""; 0]);
}

#[test]
fn each_volatile_read_of_a_texel_stays() {
    let body = "%image = bind %Storage, 0
        %texel = call ptr addrspace(11) @res.getpointer(%Storage %image, <2 x i32> zeroinitializer)
        %first = load volatile i32, ptr addrspace(11) %texel
        %second = load volatile i32, ptr addrspace(11) %texel
        put i32 = load volatile i32, ptr addrspace(11) %texel";
    let image = Resource::storage_image(Image::flat(vk::Format::R32_UINT, 1, 1), &[3_u32]);
    let outcome = compute(STORAGE, body).bind(0, &image).run();
    assert_eq!(outcome.all::<u32>(), [3]);
    assert_eq!(text(&outcome.module).matches("OpImageRead").count(), 3);
    assert!(is_decorated(&outcome.module, 0, "Volatile"));
}

#[test]
fn a_non_uniform_index_is_a_dynamic_one_too() {
    let buffers = [[10_u32], [20]].map(|word| Resource::storage(&word));
    let body = "%id = call i32 @row()
        %index = call i32 @res.nonuniformindex(i32 %id)
        %buffer = call %Words @res.handlefrombinding(i32 0, i32 0, i32 2, i32 %index, ptr @name)
        put i32 = call i32 @get(%Words %buffer, i32 0)";
    let outcome = workgroup(2, "", body).bind(0, &buffers[0]).bind(0, &buffers[1]).run();
    assert_eq!(outcome.all::<u32>(), [10, 20]);
    let wanted = ["shaderStorageBufferArrayDynamicIndexing", "shaderStorageBufferArrayNonUniformIndexing"];
    assert_eq!(outcome.module.reflection.requirements.device_features, wanted);
}

#[test]
fn a_buffer_that_may_end_within_a_word_says_when_that_would_lose_its_tail() {
    let whole_words = |access: &str| {
        let body = format!(
            "%buffer = bind %Shorts, 0
            %index = call i32 @in(i32 0)
            %at = call ptr addrspace(11) @res.getpointer(%Shorts %buffer, i32 %index)
            store {access} 1, ptr addrspace(11) %at, align 2"
        );
        let shorts = r#"%Shorts = type target("spirv.VulkanBuffer", [0 x i16], 12, 1)"#;
        reflect(&compute_ir(shorts, &body, [1; 3])).descriptors[0].whole_words
    };
    assert!(!whole_words("i16"));
    assert!(whole_words("i8"));
}

#[test]
fn a_uniform_array_without_a_count_is_as_long_as_its_buffer() {
    let buffer = Resource::uniform(&Vec::from_iter(0..16_384_u32));
    let body = "%buffer = bind %Rows, 0
        %index = call i32 @in(i32 0)
        %at = call ptr addrspace(12) @res.getpointer(%Rows %buffer, i32 %index)
        put <4 x i32> = load <4 x i32>, ptr addrspace(12) %at";
    let rows = r#"%Rows = type target("spirv.VulkanBuffer", [0 x <4 x i32>], 2, 0)"#;
    let outcome = compute(rows, body).bind(0, &buffer).input(&[4095]).run();
    assert_eq!(outcome.all::<u32>(), [16_380, 16_381, 16_382, 16_383]);

    // Lavapipe ignores the declared bound, and other drivers clamp to it.
    let text = text(&outcome.module);
    let last_word = |line: &str| line.split(' ').next_back().unwrap().to_owned();
    let length = last_word(text.lines().find(|line| line.contains("OpTypeArray")).unwrap());
    let definition = text.lines().find(|line| line.trim_start().starts_with(&format!("{length} ="))).unwrap();
    assert!(last_word(definition).parse::<u32>().unwrap() >= 4096, "{text}");
}
