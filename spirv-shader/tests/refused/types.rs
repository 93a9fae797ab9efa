use gpu::glam::{IVec2, Vec2, Vec3};
use gpu::image::{Image2d, StorageImage2d};
use gpu::{Image, Sampler, debug_printf, spirv};

#[spirv(fragment)]
fn parameters(
    unbound: &Sampler, // error: a resource needs `descriptor_set` and `binding`
    #[spirv(descriptor_set = 0, binding = 0)] classless: &u32, // error: is not an image, a sampler
    #[spirv(uniform, descriptor_set = 0, binding = 1)] boxed: &Image2d, // error: a buffer cannot hold resources
    #[spirv(descriptor_set = 0, binding = 2)] input: &Image!(subpass, type = f32), // error: needs `input_attachment_index`
    #[spirv(spec_constant(id = 0))] vector: Vec2, // error: `Vec2: Scalar` is not satisfied
) {
}

#[spirv(compute(threads(width)))] // error: mismatched types
fn float_size(#[spirv(spec_constant(id = 0))] width: f32) {}

fn operations(texture: &Image2d, storage: &StorageImage2d, sampler: Sampler) {
    texture.sample(sampler, Vec3::ZERO); // error: is not a coordinate in this image
    texture.read(IVec2::ZERO); // error: this image does not have that operation
    storage.fetch(IVec2::ZERO); // error: this image does not have that operation
    debug_printf!("%d", 0.5); // error: mismatched types
}
