//! Images and samplers.

use execution_tests::vulkan::{Image, Resource, vk};

use crate::{MAPPED_SCREEN, ONE_TRIANGLE, dispatch, draw, grey, pass};

fn nearest() -> Resource {
    Resource::sampler(vk::Filter::NEAREST, false)
}

#[test]
fn levels_are_fetched_sampled_gathered_and_counted() {
    let image = Resource::sampled(Image { levels: 2, ..grey(2, 2) }, &[1.0_f32, 2.0, 3.0, 4.0, 9.0]);
    let output = Resource::storage(&[0.0_f32; 12]);
    dispatch("library/images/levels", &[&image, &Resource::sampler(vk::Filter::LINEAR, false), &output]);
    assert_eq!(output.read::<f32>(), [2.0, 9.0, 1.5, 9.0, 3.0, 4.0, 4.0, 2.0, 3.0, 4.0, 2.0, 1.0]);
}

#[test]
fn combined_images_have_every_shape() {
    let cube = Image { view: vk::ImageViewType::CUBE, layers: 6, ..grey(1, 1) };
    let cube = Resource::sampled(cube, &[0.0_f32, 1.0, 2.0, 3.0, 4.0, 5.0]).combined(&nearest());
    let layers = Image { view: vk::ImageViewType::TYPE_2D_ARRAY, layers: 2, ..grey(1, 1) };
    let layers = Resource::sampled(layers, &[6.0_f32, 7.0]).combined(&nearest());
    let depths = Resource::sampled(Image::flat(vk::Format::D32_SFLOAT, 1, 1), &[0.5_f32]);
    let depths = depths.combined(&Resource::sampler(vk::Filter::NEAREST, true));
    let texels = Resource::texels(vk::DescriptorType::UNIFORM_TEXEL_BUFFER, vk::Format::R16_SINT, &[1_i16, -8]);
    let output = Resource::storage(&[0.0_f32; 5]);
    dispatch("library/images/shapes", &[&cube, &layers, &depths, &texels, &output]);
    assert_eq!(output.read::<f32>(), [3.0, 7.0, 1.0, 0.0, -8.0]);
}

#[test]
fn a_storage_image_is_read_and_written() {
    let image = Resource::storage_image(Image::flat(vk::Format::R32_UINT, 2, 2), &[1_u32, 2, 3, 4]);
    dispatch("library/images/storage", &[&image]);
    assert_eq!(image.read::<u32>(), [2, 4, 7, 9]);
}

#[test]
fn each_fragment_picks_its_own_image() {
    let images = [5.0_f32, 6.0].map(|texel| Resource::sampled(grey(1, 1), &[texel]));
    let sampler = nearest();
    let mut pass = pass(ONE_TRIANGLE, &[&images[0], &sampler]);
    pass.bindings.insert((0, 0), Vec::from_iter(&images));
    let pixels = draw(pass, &[MAPPED_SCREEN, "library/images/bindless"]);
    assert_eq!(pixels, [[5.0, 0.0, 0.0, 1.0], [6.0, 0.0, 0.0, 1.0], [0.0; 4], [0.0; 4]]);
}

#[test]
fn a_sparse_sample_is_none_without_memory() {
    let sample = |texels: &[f32]| {
        let image = Resource::sparse(grey(2, 2), texels);
        draw(pass(ONE_TRIANGLE, &[&image, &nearest()]), &[MAPPED_SCREEN, "library/images/sparse"])
    };
    let texels = [1.0, 2.0, 3.0, 4.0];
    assert_eq!(sample(&texels), texels.map(|texel| [texel, texel, texel, 1.0]));
    assert_eq!(sample(&[]), [[-1.0; 4]; 4]);
}
