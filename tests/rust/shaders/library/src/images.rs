use spirv_shader::glam::{IVec2, UVec2, Vec2, Vec3, Vec4, ivec2, vec2, vec3};
use spirv_shader::image::{Cubemap, Image2d, Image2dArray, ImageWithMethods, SampledImage, sample_with};
use spirv_shader::{Image, RuntimeArray, Sampler, spirv};

#[spirv(compute(threads(1)))]
pub fn levels(
    #[spirv(descriptor_set = 0, binding = 0)] image: &Image2d,
    #[spirv(descriptor_set = 0, binding = 1)] sampler: &Sampler,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 2)] output: &mut [f32; 12],
) {
    let size: UVec2 = image.query_size_lod(0);
    output[..8].copy_from_slice(&[
        image.fetch(ivec2(1, 0)).x,
        image.fetch_with_lod(IVec2::ZERO, 1).x,
        image.sample_by_lod(*sampler, vec2(0.5, 0.25), 0.0).x,
        image.sample_by_gradient(*sampler, Vec2::ZERO, Vec2::X, Vec2::Y).x,
        image.sample_with(*sampler, vec2(0.25, 0.75), sample_with::lod(0.0)).x,
        image.sample_with_project_coordinate_by_lod(*sampler, vec3(1.5, 1.5, 2.0), 0.0).x,
        size.element_product() as f32,
        image.query_levels() as f32,
    ]);
    image.gather(*sampler, Vec2::splat(0.5), 0).write_to_slice(&mut output[8..]);
}

#[spirv(compute(threads(1)))]
pub fn shapes(
    #[spirv(descriptor_set = 0, binding = 0)] cube: &SampledImage<Cubemap>,
    #[spirv(descriptor_set = 0, binding = 1)] layers: &SampledImage<Image2dArray>,
    #[spirv(descriptor_set = 0, binding = 2)] depths: &SampledImage<Image!(2D, type = f32, sampled, depth)>,
    #[spirv(descriptor_set = 0, binding = 3)] texels: &Image!(buffer, type = i32, sampled),
    #[spirv(storage_buffer, descriptor_set = 0, binding = 4)] output: &mut [f32; 5],
) {
    *output = [
        cube.sample_by_lod(Vec3::NEG_Y, 0.0).x,
        layers.sample_by_lod(vec3(0.5, 0.5, 1.0), 0.0).x,
        depths.sample_depth_reference_by_lod(Vec2::ZERO, 0.25, 0.0),
        depths.sample_depth_reference_by_lod(Vec2::ZERO, 0.75, 0.0),
        texels.fetch(1).x as f32,
    ];
}

#[spirv(compute(threads(2, 2)))]
pub fn storage(
    #[spirv(local_invocation_id)] id: [u32; 3],
    #[spirv(descriptor_set = 0, binding = 0)] image: &Image!(2D, format = r32ui, sampled = false),
) {
    let texel = UVec2::from_slice(&id);
    let size: UVec2 = image.query_size();
    unsafe { image.write(texel, image.read(texel) * size.x + texel.y) };
}

/// An image is a value like any other, and each fragment has its own.
#[spirv(fragment)]
pub fn bindless(
    uv: Vec2,
    #[spirv(descriptor_set = 0, binding = 0)] images: &RuntimeArray<Image2d>,
    #[spirv(descriptor_set = 0, binding = 1)] sampler: &Sampler,
    colour: &mut Vec4,
) {
    let image = (uv.y < 0.5).then(|| *unsafe { images.index((uv.x * 2.0) as usize) });
    *colour = image.map_or(Vec4::ZERO, |image| image.sample_by_lod(*sampler, uv, 0.0));
}

#[spirv(fragment)]
pub fn sparse(
    uv: Vec2,
    #[spirv(descriptor_set = 0, binding = 0)] image: &Image2d,
    #[spirv(descriptor_set = 0, binding = 1)] sampler: &Sampler,
    colour: &mut Vec4,
) {
    let texels = [
        image.sample_sparse(*sampler, uv),
        image.sample_sparse_by_lod(*sampler, uv, 0.0),
        image.sample_sparse_bias(*sampler, uv, -1.0),
        image.fetch_sparse(IVec2::ZERO, 0),
    ];
    *colour = texels.map(|texel| texel.map_or(-1.0, |texel| texel.x)).into();
}
