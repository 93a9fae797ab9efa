//! HLSL puts a texture and its sampler on one binding, as `t1` and `s1`. The module has a variable for each, and Vulkan
//! serves both from one combined descriptor.

use super::{Descriptor, DescriptorKind, Reflection};

impl Reflection {
    /// Folds the samplers of each binding into its textures. The descriptors must be in order.
    pub(crate) fn combine_samplers(&mut self) {
        let bindings = self.descriptors.chunk_by(|a, b| (a.set, a.binding) == (b.set, b.binding));
        self.descriptors = bindings.flat_map(combine).collect();
    }
}

fn combine(binding: &[Descriptor]) -> Vec<Descriptor> {
    let (samplers, images): (Vec<_>, Vec<_>) = binding.iter().partition(|it| it.kind == DescriptorKind::Sampler);
    let is_texture =
        |it: &&Descriptor| matches!(it.kind, DescriptorKind::SampledImage | DescriptorKind::CombinedImageSampler);
    if samplers.is_empty() || images.is_empty() || !images.iter().all(is_texture) {
        return binding.to_vec();
    }
    let count = binding.iter().try_fold(0, |most, it| Some(it.count?.max(most)));
    let combined = |image: &Descriptor| Descriptor {
        kind: DescriptorKind::CombinedImageSampler,
        samplers: samplers.iter().map(|sampler| sampler.name.clone()).collect(),
        count,
        ..image.clone()
    };
    images.into_iter().map(combined).collect()
}
