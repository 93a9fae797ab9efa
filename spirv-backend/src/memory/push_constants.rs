//! Afterwards push constants are read only at offsets that all invocations share, as Vulkan demands. Any other read
//! goes to a private copy.

use rustc_hash::FxHashMap;
use spirv::StorageClass;

use crate::diagnostic::Fallible;
use crate::ir::{BlockId, Builder, RootId, RootKind, Value};
use crate::{naga, optimise};

pub fn copy_where_divergent(b: &mut Builder) -> Fallible {
    if !b.cx.roots.iter().any(|root| root.class == StorageClass::PushConstant) {
        return Ok(());
    }
    let divergent = |value: Value| {
        let pointer = b.as_access(value)?.pointer;
        let root = b.root_of(pointer.base)?;
        // wgpu has no arrays in push constants, so there any offset that is not a constant is one too many.
        let is_shared =
            || if b.cx.platform.is_wgpu() { b.number(pointer.offset).is_some() } else { b.is_uniform(pointer.offset) };
        (b.cx[root].class == StorageClass::PushConstant && !is_shared()).then_some((value, root))
    };
    let loads: Vec<_> = b.f.live_insts().into_iter().filter_map(divergent).collect();
    let mut copies = FxHashMap::default();
    for (load, block) in loads {
        if b.cx.platform.is_wgpu() && u64::from(b.cx[block].size()) > optimise::MAX_UNROLLED_BYTES {
            return Err(naga::limits::lacks("so large a block of push constants, if it is indexed").at(b.f[load].at));
        }
        let copy = *copies.entry(block).or_insert_with(|| private_copy(b, block));
        b.f.operands_mut(load)[0] = b.base(copy);
    }
    if copies.is_empty() { Ok(()) } else { optimise::expand_copies(b) }
}

fn private_copy(b: &mut Builder, block: RootId) -> RootId {
    let copy = b.cx.clone_root(block);
    let root = &mut b.cx[copy];
    root.kind = RootKind::Local { repeated: false };
    root.class = StorageClass::Function;
    root.read_only = false;
    root.initial = None;
    root.decorations.clear();
    b.at = root.at;
    b.prepend(BlockId::ENTRY, |b| b.copy_whole(copy, block));
    copy
}
