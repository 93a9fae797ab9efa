//! Afterwards buffers and storage images say how they are used. A driver assumes that they do not overlap, and that no
//! one else looks, unless it is told.

use spirv::{Decoration as D, StorageClass};

use crate::ir::{Context, Root, RootKind};

fn is_storage(cx: &Context, root: &Root) -> bool {
    let is_image = cx.types.image(root.ty).is_some_and(|image| image.is_storage());
    root.representation.is_some() && root.binding().is_some() && (root.class == StorageClass::StorageBuffer || is_image)
}

/// `communicates` says that invocations order their accesses to buffers and images.
pub fn decorate(cx: &mut Context, communicates: bool) {
    let storage: Vec<_> = cx.root_ids().filter(|&root| is_storage(cx, &cx[root])).collect();
    let is_written = |root: &Root| root.representation.as_ref().is_some_and(|chosen| chosen.written);
    let device = cx.device.filter(|&device| cx[device].representation.is_some());
    let all = || storage.iter().chain(&device).map(|&root| &cx[root]);
    // LLVM takes any two pointers to overlap. Rust's references do not.
    let may_overlap = !cx.is_rust && all().any(is_written) && (all().count() > 1 || all().any(Root::is_arrayed));
    let is_explicit = cx.has_vulkan_memory_model;
    for root in storage {
        // In WGSL a barrier alone makes texels visible.
        let communicates = communicates && !(cx.platform.is_wgpu() && cx[root].data.is_none());
        let root = &mut cx[root];
        let usage = root.representation.clone().unwrap_or_default();
        let decorations = [
            (D::NonWritable, !usage.written),
            (D::NonReadable, usage.written && !usage.read && root.data.is_none()),
            (D::Coherent, communicates && (usage.written || !root.read_only) && !is_explicit),
            (D::Volatile, usage.volatile && !is_explicit),
            (D::Aliased, may_overlap && root.decoration(D::Restrict).is_none()),
        ];
        for (decoration, _) in decorations.into_iter().filter(|&(_, applies)| applies) {
            root.decorate(decoration, &[]);
        }
    }
    // A device address has no variable that could be coherent.
    for root in cx.roots.iter_mut().filter(|root| root.kind == RootKind::Device && communicates && !is_explicit) {
        root.representation.iter_mut().for_each(|chosen| chosen.volatile = true);
    }
}
