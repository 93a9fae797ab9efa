//! Merges the resources of some stages into one pipeline layout.

use std::collections::BTreeMap;

use spirv_backend::reflection::{Descriptor, DescriptorKind, Reflection, Stage};

/// A module, and the stages that run it.
pub(crate) struct User<'a> {
    pub reflection: &'a Reflection,
    pub stages: u32,
}

pub(crate) struct Layout {
    /// By set and binding.
    pub bindings: Vec<Binding>,
    pub push_range: Option<PushRange>,
}

pub(crate) struct Binding {
    pub set: u32,
    pub binding: u32,
    /// `None` if no one type of descriptor serves all its resources.
    pub kind: Option<DescriptorKind>,
    pub count: Option<u32>,
    pub stages: u32,
    pub resources: Vec<Resource>,
}

/// A descriptor, by the index of its user and its own index there.
#[derive(Clone, Copy)]
pub(crate) struct Resource {
    pub user: usize,
    pub index: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct PushRange {
    pub stages: u32,
    pub size: u32,
}

impl Layout {
    pub fn of(users: &[User]) -> Self {
        let mut bindings = BTreeMap::new();
        let mut push_range = None::<PushRange>;
        for (user, &User { reflection, stages }) in users.iter().enumerate() {
            for (index, descriptor) in reflection.descriptors.iter().enumerate() {
                let place = (descriptor.set, descriptor.binding);
                let binding = bindings.entry(place).or_insert_with(|| Binding::for_descriptor(descriptor));
                binding.add(descriptor, stages, Resource { user, index });
            }
            if let Some(block) = &reflection.push_constants {
                let range = push_range.get_or_insert_default();
                range.stages |= stages;
                range.size = range.size.max(block.size);
            }
        }
        Self { bindings: bindings.into_values().collect(), push_range }
    }
}

impl Binding {
    fn for_descriptor(&Descriptor { set, binding, kind, count, .. }: &Descriptor) -> Self {
        Self { set, binding, kind: Some(kind), count, stages: 0, resources: Vec::new() }
    }

    fn add(&mut self, descriptor: &Descriptor, stages: u32, resource: Resource) {
        self.kind = self.kind.and_then(|kind| common_kind(kind, descriptor.kind));
        self.count = self.count.zip(descriptor.count).map(|(most, count)| most.max(count));
        // Vulkan allows an attachment no other stage, though its module may have some.
        let is_attachment = descriptor.kind == DescriptorKind::InputAttachment;
        self.stages |= if is_attachment { stages & Stage::Fragment.vulkan_flag() } else { stages };
        self.resources.push(resource);
    }
}

/// The type of descriptor that serves both.
pub(super) fn common_kind(first: DescriptorKind, second: DescriptorKind) -> Option<DescriptorKind> {
    use DescriptorKind::{CombinedImageSampler, SampledImage, Sampler};
    match (first, second) {
        _ if first == second => Some(first),
        (Sampler | SampledImage | CombinedImageSampler, Sampler | SampledImage | CombinedImageSampler) => {
            Some(CombinedImageSampler)
        }
        _ => None,
    }
}
