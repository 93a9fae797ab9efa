//! What lavapipe forgives and other drivers need not. Where no value can show it, the module itself is checked.

use execution_tests::shader::{compute, compute_ir, dispatch, draw, fragment, fragment_ir, vertex_ir, workgroup};
use execution_tests::tools::{compile, text};
use execution_tests::vulkan::{Image, Resource, vk::Filter, vk::Format};
use spirv_backend::Options;

use crate::images::counting;

const TEXTURE: &str = r#"%Texture = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)"#;

#[test]
fn a_texture_that_each_pixel_chooses_is_sampled_by_the_whole_quad() {
    let shape = Image { levels: 3, ..Image::flat(Format::R32_SFLOAT, 4, 4) };
    let [near, far] =
        [0.0, 100.0].map(|base| Resource::sampled(shape, &Vec::from_iter(counting(shape).iter().map(|it| it + base))));
    let sampler = Resource::sampler(Filter::NEAREST, false);
    // The coordinate moves two texels in each pixel, which asks for the second level.
    let body = "%near = bind %Texture, 0
        %far = bind %Texture, 1
        %sampler = bind %Sampler, 2
        %centre = load <2 x float>, ptr addrspace(7) @coordinates
        %uv = fmul <2 x float> %centre, splat (float 0.5)
        %pixel = call i32 @row()
        %is.first = icmp eq i32 %pixel, 0
        %chosen = select i1 %is.first, %Texture %near, %Texture %far
        put float = call float @res.sample(%Texture %chosen, %Sampler %sampler, <2 x float> %uv, <2 x i32> zeroinitializer)";
    let outcome = fragment(TEXTURE, body).bind(0, &near).bind(1, &far).bind(2, &sampler).run();
    assert_eq!(outcome.all::<f32>(), [16.0, 117.0, 118.0, 119.0]);
    let text = text(&outcome.module);
    assert!(text.rfind("ImplicitLod") < text.find("OpSelectionMerge").or(Some(usize::MAX)), "{text}");
}

#[test]
fn a_sampling_offset_may_be_negative_specialised_or_computed() {
    let shape = Image::flat(Format::R32_SFLOAT, 4, 4);
    let image = Resource::sampled(shape, &counting(shape));
    let sampler = Resource::sampler(Filter::NEAREST, false);
    for step in ["add i32 0, -2", "call i32 @__spirv_SpecConstant(i32 1, i32 1)", "call i32 @in(i32 0)"] {
        let body = format!(
            "%image = bind %Texture, 0
            %sampler = bind %Sampler, 1
            %step = {step}
            %offset = insertelement <2 x i32> splat (i32 -1), i32 %step, i32 0
            put float = call float @res.samplelevel(%Texture %image, %Sampler %sampler, <2 x float> splat (float 0.875), float 0.0, <2 x i32> %offset)"
        );
        let test = compute(&format!("{TEXTURE}\ndeclare i32 @__spirv_SpecConstant(i32, i32)"), &body);
        let outcome = test
            .bind(0, &image)
            .bind(1, &sampler)
            .input(&[-2])
            .with(|pass| pass.spec_constants = vec![(1, -2_i32 as u32)])
            .run();
        assert_eq!(outcome.all::<f32>(), [9.0], "{step}");
        let text = text(&outcome.module);
        assert!(text.lines().any(|line| line.contains("OpConstant") && line.ends_with(" -1")), "{text}");
    }
}

#[test]
fn attributes_and_attachments_may_be_signed() {
    let signed = |name, space, location| {
        format!(
            "@{name} = external addrspace({space}) global <2 x i32>, !spirv.Decorations !{{!{{i32 30, i32 {location}}}}}, !spirv.Signed !{{}}\n"
        )
    };
    let vertex = vertex_ir(
        &(signed("pair", 7, 1)
            + "@corner = input <4 x float>, Location 0
            @position = output <4 x float>, BuiltIn 0
            @passed = output <2 x i32>, Location 0"),
        "%corner = load <4 x float>, ptr addrspace(7) @corner
        store <4 x float> %corner, ptr addrspace(8) @position
        %pair = load <2 x i32>, ptr addrspace(7) @pair
        store <2 x i32> %pair, ptr addrspace(8) @passed",
    );
    let fragment = fragment_ir(
        &(signed("colour", 8, 0) + "@passed = input <2 x i32>, Location 0"),
        "%pair = load <2 x i32>, ptr addrspace(7) @passed
        store <2 x i32> %pair, ptr addrspace(8) @colour",
    );
    let corners = Resource::storage(&[[-1_f32, -1., 0., 1.], [3., -1., 0., 1.], [-1., 3., 0., 1.]]);
    let pairs = Resource::storage(&[[-5_i16, 6]; 3]);
    let target = Resource::sampled(Image::flat(Format::R8G8_SINT, 2, 1), &[0_i8; 4]);
    let test = draw(vertex, fragment, 3, 1).with(|pass| {
        pass.attributes = vec![(&corners, Format::R32G32B32A32_SFLOAT, 16), (&pairs, Format::R16G16_SINT, 4)];
        pass.targets = vec![&target];
    });
    test.run();
    assert_eq!(target.read::<i8>(), [-5, 6, -5, 6]);
}

#[test]
fn an_output_stays_though_only_poison_is_stored_in_it() {
    let ir = vertex_ir("@spare = output float, Location 3", "store float poison, ptr addrspace(8) @spare");
    let outputs = compile(&ir, &Options::default()).reflection.entry_points.remove(0).outputs;
    assert_eq!(Vec::from_iter(outputs.iter().map(|output| output.location)), [3]);
}

#[test]
fn push_constants_are_never_indexed_by_what_differs_between_invocations() {
    let body = "%id = call i32 @row()
        %at = getelementptr i32, ptr addrspace(13) @pushed, i32 %id
        put i32 = load i32, ptr addrspace(13) %at";
    let pushed = "@pushed = external hidden addrspace(13) externally_initialized global { [3 x i32] }";
    let outcome = workgroup(3, pushed, body).with(|pass| pass.push_constants = vec![7, 8, 9]).run();
    assert_eq!(outcome.all::<u32>(), [7, 8, 9]);

    let text = text(&outcome.module);
    let lines: Vec<Vec<_>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let definition = |id: &str| lines.iter().find(|words| words.first() == Some(&id)).unwrap();
    let chains = lines.iter().filter(|words| words.get(2) == Some(&"OpAccessChain"));
    let mut indices =
        chains.filter(|words| definition(words[4]).contains(&"PushConstant")).flat_map(|words| &words[5..]);
    assert!(indices.all(|index| definition(index)[2] == "OpConstant"), "{text}");
}

#[test]
fn sequentially_consistent_accesses_fall_into_one_order() {
    let flags = Resource::storage(&[0_u32; 2]);
    let body = "%flags = bind %Words, 0
        %own = call i32 @row()
        %other = sub i32 1, %own
        %own.at = call ptr addrspace(11) @res.getpointer(%Words %flags, i32 %own)
        %other.at = call ptr addrspace(11) @res.getpointer(%Words %flags, i32 %other)
        store atomic i32 1, ptr addrspace(11) %own.at seq_cst, align 4
        put i32 = load atomic i32, ptr addrspace(11) %other.at seq_cst, align 4";
    let outcome = workgroup(2, "", body).bind(0, &flags).run();
    assert!(outcome.all::<u32>().contains(&1));
    // A release store and an acquire load may pass each other. Operations that both read and write may not.
    let text = text(&outcome.module);
    assert!(!text.contains("OpAtomicStore") && !text.contains("OpAtomicLoad"), "{text}");
}

#[test]
fn an_invocation_that_traps_still_meets_the_others_at_their_barriers() {
    let body = "%id = call i32 @row()
        put i32 1
        %is.doomed = icmp eq i32 %id, 1
        br i1 %is.doomed, label %trap, label %go
      trap:
        call void @llvm.trap()
        unreachable
      go:
        %own = getelementptr i32, ptr addrspace(3) @shared, i32 %id
        store i32 %id, ptr addrspace(3) %own
        call void @spv.group.memory.barrier.with.group.sync()
        put i32 = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @shared, i32 19)";
    let outcome =
        dispatch(compute_ir("@shared = addrspace(3) global [20 x i32] poison", body, [20, 1, 1]), [1; 3]).run();
    assert_eq!(outcome.rows[..3], [&[1, 19][..], &[1], &[1, 19]]);
    // No invocation leaves before the last barrier.
    let text = text(&outcome.module);
    assert!(text.rfind("OpControlBarrier") < text.find("OpReturn"), "{text}");
}

#[test]
fn subgroup_operations_outside_compute_shaders_are_requirements() {
    let properties = |ir: String| {
        let mut properties = compile(&ir, &Options::default()).reflection.requirements.device_properties;
        properties.retain(|name| name.starts_with("subgroup"));
        properties
    };
    let swap = "%word = call i32 @in(i32 0)\nput i32 = call i32 @spv.quad.read.across.y(i32 %word)";
    let quad = "subgroupSupportedOperations:QUAD";
    assert_eq!(properties(compute_ir("", swap, [4, 1, 1])), [quad]);
    assert_eq!(properties(fragment_ir("", swap)), [quad, "subgroupSupportedStages:FRAGMENT"]);
    assert_eq!(
        properties(vertex_ir("", swap)),
        ["subgroupQuadOperationsInAllStages", quad, "subgroupSupportedStages:VERTEX"]
    );
}

#[test]
fn dead_code_decides_nothing() {
    let live = "%word = call i32 @in(i32 0)
        %is.zero = icmp eq i32 %word, 0
        br i1 %is.zero, label %discard, label %keep
      discard:
        call void @spv.discard()
        br label %keep
      keep:
        put i32 %word\n";
    let dead = "%wide = zext i32 %word to i64
        %third = urem i64 1234567890123, %wide
        %number = uitofp i32 %word to float
        %slope = call float @spv.ddy.f32(float %number)
        %double = fpext float %slope to double";
    for target in ["vulkan1.1", "vulkan1.3"] {
        let words = |body: &str| compile(&fragment_ir("", body), &execution_tests::tools::target(target)).words;
        assert_eq!(words(live), words(&format!("{live}{dead}")), "{target}");
    }
}
