//! Every kind of image: its texels, fetched, sampled, read and written, and its size.

use execution_tests::shader::{compute, fragment, workgroup};
use execution_tests::vulkan::vk::{self, DescriptorType, Format, ImageViewType as View};
use execution_tests::vulkan::{Image, Resource};

/// Texels that equal their index, so that a value tells where it was read from.
pub fn counting(shape: Image) -> Vec<f32> {
    (0..shape.texels(shape.levels)).map(|index| index as f32).collect()
}

/// The type and value of a constant with these lanes.
fn constant(scalar: &str, lanes: &[impl std::fmt::Debug]) -> String {
    let lanes: Vec<_> = lanes.iter().map(|lane| format!("{scalar} {lane:?}")).collect();
    if lanes.len() == 1 { lanes[0].clone() } else { format!("<{} x {scalar}> <{}>", lanes.len(), lanes.join(", ")) }
}

fn integers(lanes: usize) -> String {
    if lanes == 1 { "i32".into() } else { format!("<{lanes} x i32>") }
}

/// One kind of image, with a texel of its first level.
struct Kind {
    view: View,
    /// SPIR-V's dimension, and whether it is arrayed.
    ty: (u32, u32),
    extent: [u32; 3],
    layers: u32,
    /// What a query returns for the first two levels.
    sizes: [&'static [u32]; 2],
    texel: &'static [i32],
    /// The same texel, for a sampler.
    point: &'static [f32],
    index: f32,
}

#[rustfmt::skip]
const KINDS: [Kind; 7] = [
    Kind { view: View::TYPE_1D, ty: (0, 0), extent: [8, 1, 1], layers: 1, sizes: [&[8], &[4]], texel: &[5], point: &[0.6875], index: 5. },
    Kind { view: View::TYPE_1D_ARRAY, ty: (0, 1), extent: [4, 1, 1], layers: 3, sizes: [&[4, 3], &[2, 3]], texel: &[1, 2], point: &[0.375, 2.], index: 9. },
    Kind { view: View::TYPE_2D, ty: (1, 0), extent: [4, 2, 1], layers: 1, sizes: [&[4, 2], &[2, 1]], texel: &[2, 1], point: &[0.625, 0.75], index: 6. },
    Kind { view: View::TYPE_2D_ARRAY, ty: (1, 1), extent: [4, 2, 1], layers: 3, sizes: [&[4, 2, 3], &[2, 1, 3]], texel: &[2, 1, 2], point: &[0.625, 0.75, 2.], index: 22. },
    Kind { view: View::TYPE_3D, ty: (2, 0), extent: [4, 2, 8], layers: 1, sizes: [&[4, 2, 8], &[2, 1, 4]], texel: &[2, 1, 3], point: &[0.625, 0.75, 0.4375], index: 30. },
    // On the face +z, which is layer 4, s follows x and t opposes y.
    Kind { view: View::CUBE, ty: (3, 0), extent: [2, 2, 1], layers: 6, sizes: [&[2, 2], &[1, 1]], texel: &[1, 0, 4], point: &[0.5, 0.5, 1.], index: 17. },
    Kind { view: View::CUBE_ARRAY, ty: (3, 1), extent: [2, 2, 1], layers: 12, sizes: [&[2, 2, 2], &[1, 1, 2]], texel: &[1, 0, 10], point: &[0.5, 0.5, 1., 1.], index: 41. },
];

impl Kind {
    fn shape(&self, levels: u32) -> Image {
        Image { layers: self.layers, levels, ..Image::new(self.view, self.extent) }
    }

    fn declaration(&self, sampled: u32, format: u32) -> String {
        let (dim, arrayed) = self.ty;
        format!(r#"%Image = type target("spirv.Image", float, {dim}, 2, {arrayed}, 0, {sampled}, {format})"#)
    }

    fn axes(&self) -> &'static str {
        &"xyz"[..self.sizes[0].len()]
    }

    fn zero_offset(&self) -> String {
        constant("i32", &vec![0; self.point.len() - self.ty.1 as usize])
    }
}

#[test]
fn each_kind_is_sampled() {
    let sampler = Resource::sampler(vk::Filter::NEAREST, false);
    for kind in &KINDS {
        let image = Resource::sampled(kind.shape(2), &counting(kind.shape(2)));
        let (point, offset) = (constant("float", kind.point), kind.zero_offset());
        let zero = constant("float", &vec![0.0; kind.point.len() - kind.ty.1 as usize]);
        let body = format!(
            "%image = bind %Image, 0
            %sampler = bind %Sampler, 1
            put float = call float @res.sample(%Image %image, %Sampler %sampler, {point}, {offset})
            put float = call float @res.samplelevel(%Image %image, %Sampler %sampler, {point}, float 0.0, {offset})
            put float = call float @res.samplegrad(%Image %image, %Sampler %sampler, {point}, {zero}, {zero}, {offset})"
        );
        let outcome = fragment(&kind.declaration(1, 0), &body).bind(0, &image).bind(1, &sampler).run();
        assert_eq!(outcome.first::<f32>(), [kind.index; 3], "{:?}", kind.view);
    }
}

#[test]
fn each_kind_but_cubes_is_fetched() {
    for kind in &KINDS[..5] {
        let shape = kind.shape(2);
        let image = Resource::sampled(shape, &counting(shape));
        let (texel, offset) = (constant("i32", kind.texel), kind.zero_offset());
        let origin = constant("i32", &vec![0; kind.texel.len()]);
        let body = format!(
            "%image = bind %Image, 0
            %pointer = call ptr addrspace(11) @res.getpointer(%Image %image, {texel})
            put float = load float, ptr addrspace(11) %pointer
            put float = call float @res.load.level(%Image %image, {texel}, i32 0, {offset})
            put float = call float @res.load.level(%Image %image, {origin}, i32 1, {offset})"
        );
        let outcome = compute(&kind.declaration(1, 0), &body).bind(0, &image).run();
        assert_eq!(outcome.all::<f32>(), [kind.index, kind.index, shape.texels(1) as f32], "{:?}", kind.view);
    }
}

#[test]
fn each_kind_knows_its_size_and_levels() {
    for kind in &KINDS {
        let image = Resource::sampled(kind.shape(2), &counting(kind.shape(2)));
        let (axes, size, more) = (kind.axes(), integers(kind.axes().len()), integers(kind.axes().len() + 1));
        let body = format!(
            "%image = bind %Image, 0
            put {size} = call {size} @res.getdimensions.{axes}(%Image %image)
            put {more} = call {more} @res.getdimensions.levels.{axes}(%Image %image, i32 1)"
        );
        let outcome = compute(&kind.declaration(1, 0), &body).bind(0, &image).run();
        assert_eq!(outcome.all::<u32>(), [kind.sizes[0], kind.sizes[1], &[2]].concat(), "{:?}", kind.view);
    }
}

#[test]
fn each_kind_is_read_and_written_with_and_without_a_format() {
    for (kind, format) in KINDS.iter().flat_map(|kind| [(kind, 0), (kind, 3)]) {
        let mut texels = counting(kind.shape(1));
        let image = Resource::storage_image(kind.shape(1), &texels);
        let (texel, axes, size) = (constant("i32", kind.texel), kind.axes(), integers(kind.axes().len()));
        let body = format!(
            "%image = bind %Image, 0
            %pointer = call ptr addrspace(11) @res.getpointer(%Image %image, {texel})
            %old = load float, ptr addrspace(11) %pointer
            %new = fneg float %old
            store float %new, ptr addrspace(11) %pointer
            put {size} = call {size} @res.getdimensions.{axes}(%Image %image)"
        );
        let outcome = compute(&kind.declaration(2, format), &body).bind(0, &image).run();
        texels[kind.index as usize] *= -1.0;
        assert_eq!((image.read::<f32>(), &outcome.all::<u32>()[..]), (texels, kind.sizes[0]), "{:?}", kind.view);
    }
}

#[test]
fn multisampled_images_keep_each_sample() {
    for (view, arrayed, texel) in [(View::TYPE_2D, 0, &[1, 0][..]), (View::TYPE_2D_ARRAY, 1, &[1, 0, 0])] {
        let image = Resource::sampled::<f32>(Image { samples: 4, ..Image::new(view, [2, 3, 1]) }, &[]);
        fragment(
            "@sample = input i32, BuiltIn 18
            @colour = output float, Location 0",
            "%sample = load i32, ptr addrspace(7) @sample
            %pixel = call i32 @row()
            %tens = mul i32 %pixel, 10
            %code = add i32 %tens, %sample
            %colour = uitofp i32 %code to float
            store float %colour, ptr addrspace(8) @colour",
        )
        .with(|pass| pass.targets = vec![&image])
        .run();

        let (axes, size, coordinates) = (&"xyz"[..texel.len()], integers(texel.len() + 1), constant("i32", texel));
        let body = format!(
            "%image = bind %Image, 0
            %sample = call i32 @row()
            %code = call float @res.load.ms(%Image %image, {coordinates}, i32 %sample, <2 x i32> zeroinitializer)
            put i32 = fptoui float %code to i32
            %lower = call float @res.load.ms(%Image %image, {coordinates}, i32 %sample, <2 x i32> <i32 0, i32 1>)
            put i32 = fptoui float %lower to i32
            put {size} = call {size} @res.getdimensions.ms.{axes}(%Image %image)"
        );
        let declaration = format!(r#"%Image = type target("spirv.Image", float, 1, 2, {arrayed}, 1, 1, 0)"#);
        let outcome = workgroup(4, &declaration, &body).bind(0, &image).run();
        assert_eq!((outcome.column::<u32>(0), outcome.column::<u32>(1)), (vec![10, 11, 12, 13], vec![30, 31, 32, 33]));
        assert_eq!(outcome.rows[0][2..], [&[2, 3, 1][..texel.len()], &[4]].concat());
    }
}

#[test]
fn typed_buffers_of_signed_texels() {
    let source = Resource::texels(DescriptorType::UNIFORM_TEXEL_BUFFER, Format::R16G16_SINT, &[1_i16, 2, -3, -4, 5, 6]);
    let target = Resource::texels(DescriptorType::STORAGE_TEXEL_BUFFER, Format::R32G32B32A32_SINT, &[7; 8]);
    let outcome = compute(
        r#"%Source = type target("spirv.SignedImage", i32, 5, 2, 0, 0, 1, 0)
        %Target = type target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 21)"#,
        "%source = bind %Source, 0
        %target = bind %Target, 1
        %texel = call <4 x i32> @res.load.typedbuffer(%Source %source, i32 1)
        call void @res.store.typedbuffer(%Target %target, i32 0, <4 x i32> %texel)
        put <2 x i32> = call <2 x i32> @res.load.typedbuffer(%Source %source, i32 2)
        put i32 = call i32 @res.getdimensions.x(%Source %source)
        %whole = call ptr addrspace(11) @res.getpointer(%Target %target, i32 1)
        %lane = getelementptr i32, ptr addrspace(11) %whole, i32 2
        store i32 -9, ptr addrspace(11) %lane",
    )
    .bind(0, &source)
    .bind(1, &target)
    .run();
    assert_eq!((outcome.all::<i32>(), target.read::<i32>()), (vec![5, 6, 3], vec![-3, -4, 0, 1, 7, 7, -9, 7]));
}

#[test]
fn texels_take_atomics() {
    let image = Resource::storage_image(Image::flat(Format::R32_UINT, 2, 2), &[100; 4]);
    workgroup(
        16,
        r#"%Image = type target("spirv.Image", i32, 1, 2, 0, 0, 2, 33)"#,
        "%image = bind %Image, 0
        %id = call i32 @row()
        %texel = call ptr addrspace(11) @res.getpointer(%Image %image, <2 x i32> <i32 0, i32 1>)
        %old = atomicrmw add ptr addrspace(11) %texel, i32 %id monotonic",
    )
    .bind(0, &image)
    .run();
    assert_eq!(image.read::<u32>(), [100, 100, 220, 100]);
}
