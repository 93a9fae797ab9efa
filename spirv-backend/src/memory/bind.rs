//! Afterwards each handle that is still used is a root with a set and a binding, or an element of one.
//!
//! A compute shader stands alone: its implicit bindings take the lowest free numbers in order, and heaps follow. Any
//! other stage must agree with those that it cannot see, so there a number depends on nothing but the declaration.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use spirv::{Decoration, StorageClass};

use super::printing::string_at;

use crate::diagnostic::{Fallible, Position, fault};
use crate::ir::{
    Binding, Builder, Cfg, Context, HandleSource, Op, Pointer, Rewrite, RootId, RootKind, Type, Unit, Value,
};
use crate::reflection::{DescriptorKind as Kind, Stage};

/// Where a stage's implicit bindings start. Its three heaps lie just below, and explicit bindings mostly far below.
const FIRST_IMPLICIT: u32 = 32;
const FIRST_HEAP: u32 = FIRST_IMPLICIT - 3;

/// Where a resource wants to be. The order is that in which numbers are given out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Explicit { set: u32, binding: u32 },
    Implicit { order: u32, set: u32 },
    Heap(Heap),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Heap {
    Resources,
    Samplers,
    Counters,
}

struct Request {
    slot: Slot,
    ty: Type,
    count: Option<u32>,
    index: Value,
    name: String,
    at: Position,
}

pub fn bind(cx: &mut Context, units: &mut [Unit]) -> Fallible {
    let mut requests = Vec::new();
    for (number, unit) in units.iter_mut().enumerate() {
        let mut b = Builder::new(cx, &mut unit.function);
        let start = b.word(0);
        for value in b.f.insts_in(&Cfg::of(b.f).order) {
            if let Op::Handle(..) = b.f[value].op {
                requests.push(((number, value), request(&b, value, start).map_err(|fault| fault.at(b.f[value].at))?));
            }
        }
    }
    let slots = requests.iter().map(|(_, request)| (request.slot, request.at)).collect();
    let stands_alone = units.iter().all(|unit| unit.stage().is_none_or(|stage| stage == Stage::Compute));
    let numbers = assign_numbers(slots, stands_alone)?;
    let mut roots = FxHashMap::default();
    let mut bound = FxHashMap::default();
    for (site, request) in &requests {
        let root =
            add_resource(cx, &mut roots, request, numbers[&request.slot]).map_err(|fault| fault.at(request.at))?;
        bound.insert(*site, (root, request.index));
    }
    for (number, unit) in units.iter_mut().enumerate().filter(|_| !requests.is_empty()) {
        Builder::new(cx, &mut unit.function).rewrite(&mut |b, value| match b.f[value].op {
            Op::Handle(..) => {
                let (root, index) = bound[&(number, value)];
                let operands = [b.base(root), b.f.resolve(index)];
                Ok(Rewrite::Replace(if b.cx[root].is_arrayed() {
                    b.push(Op::Element, Type::I32, &operands)
                } else {
                    operands[0]
                }))
            }
            Op::NameBuffer(buffer) => name_buffer(b, buffer, b.f.operands(value)[0]).map(|()| Rewrite::Remove),
            _ => Ok(Rewrite::Keep),
        })?;
    }
    Ok(())
}

/// `start` is the offset zero, at which a name lies.
fn request(b: &Builder, handle: Value, start: Value) -> Fallible<Request> {
    let operands = b.f.operands(handle);
    let at = b.f[handle].at;
    let constant = |index: usize| {
        let number = b.number(operands[index]).map(|number| number as u32);
        number.ok_or_else(|| fault!("a resource's set, binding and array size must be constants"))
    };
    let Some(Op::Handle(source, ty)) = b.f.op(handle) else { return Err(fault!("this is no handle")) };
    let slot = match source {
        HandleSource::Explicit => Slot::Explicit { set: constant(0)?, binding: constant(1)? },
        HandleSource::ExplicitCounter => Slot::Explicit { set: constant(1)?, binding: constant(2)? },
        HandleSource::Implicit => Slot::Implicit { order: constant(0)?, set: constant(1)? },
        HandleSource::ImplicitCounter => Slot::Implicit { order: constant(1)?, set: constant(2)? },
        HandleSource::Heap if matches!(b.cx.types.target(ty), Some(("Sampler", ..))) => Slot::Heap(Heap::Samplers),
        HandleSource::Heap => Slot::Heap(Heap::Resources),
        HandleSource::HeapCounter => Slot::Heap(Heap::Counters),
    };
    match (source, b.f.op(operands[0])) {
        (HandleSource::Explicit | HandleSource::Implicit, _) => {
            let count = Some(constant(2)?).filter(|&count| count as i32 > 0);
            let name = string_at(b, Pointer { base: operands[4], offset: start }).unwrap_or_default();
            Ok(Request { slot, ty, count, index: operands[3], name, at })
        }
        (HandleSource::Heap, _) => {
            let name =
                if slot == Slot::Heap(Heap::Samplers) { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" };
            Ok(Request { slot, ty, count: None, index: operands[0], name: name.into(), at })
        }
        (_, Some(Op::Handle(HandleSource::Explicit | HandleSource::Implicit | HandleSource::Heap, _))) => {
            request(b, operands[0], start).map(|buffer| Request {
                slot,
                ty,
                name: format!("{}.counter", buffer.name),
                at,
                ..buffer
            })
        }
        _ => Err(fault!("a counter must be created from one buffer's handle, where that is created")),
    }
}

/// The set and the binding of each slot.
fn assign_numbers(slots: BTreeMap<Slot, Position>, stands_alone: bool) -> Fallible<BTreeMap<Slot, (u32, u32)>> {
    let mut numbers = BTreeMap::new();
    let mut taken = BTreeSet::new();
    let mut lowest_free = BTreeMap::new();
    let mut last_order = None;
    for (slot, at) in slots {
        let mut free_in = |set: u32| {
            let binding = lowest_free.entry(set).or_insert(0);
            while taken.contains(&(set, *binding)) {
                *binding += 1;
            }
            (set, *binding)
        };
        let number = match slot {
            Slot::Explicit { set, binding } => (set, binding),
            Slot::Implicit { order, .. } if last_order.replace(order) == Some(order) => {
                return Err(fault!("implicit bindings with the order id {order} must be in one set").at(at));
            }
            Slot::Implicit { set, .. } if stands_alone => free_in(set),
            Slot::Heap(_) if stands_alone => free_in(0),
            Slot::Implicit { order, set } => (set, FIRST_IMPLICIT.saturating_add(order)),
            Slot::Heap(heap) => (0, FIRST_HEAP + heap as u32),
        };
        if !taken.insert(number) {
            let (set, binding) = number;
            let fault = fault!("this resource would get binding {binding} of set {set}, which another has asked for");
            return Err(fault.help("give it a binding of its own").at(at));
        }
        numbers.insert(slot, number);
    }
    Ok(numbers)
}

/// Handles of one type on one binding share a root. Those of other types are other views of the same descriptor.
fn add_resource(
    cx: &mut Context,
    roots: &mut FxHashMap<(u32, u32), FxHashMap<Type, RootId>>,
    request: &Request,
    (set, binding): (u32, u32),
) -> Fallible<RootId> {
    let views = roots.entry((set, binding)).or_default();
    if let Some(&root) = views.get(&request.ty) {
        if let RootKind::Descriptor(Some(known)) = &mut cx[root].kind {
            known.count = known.count.zip(request.count).map(|(a, b)| a.max(b));
        }
        return Ok(root);
    }
    let binding =
        Binding { set, binding, implicit: !matches!(request.slot, Slot::Explicit { .. }), count: request.count };
    let root =
        cx.add_root(RootKind::Descriptor(Some(binding)), cx.resource_class(request.ty)?, request.ty, request.at)?;
    // LLVM's handles have no other place for a subpass input's attachment.
    let attachment =
        request.name.rsplit_once(" InputAttachmentIndex=").and_then(|(name, index)| Some((name, index.parse().ok()?)));
    cx[root].name = attachment.map_or(&*request.name, |(name, _)| name).into();
    attachment.into_iter().for_each(|(_, index)| cx[root].decorate(Decoration::InputAttachmentIndex, &[index]));
    cx[root].read_only = cx.types.buffer(request.ty).is_some_and(|(_, _, is_writable)| !is_writable);
    // If there are several earlier views, they have been marked already.
    for view in views.values().next().into_iter().flat_map(|&earlier| [earlier, root]) {
        if cx[view].class == StorageClass::StorageBuffer {
            cx[view].decorate(Decoration::Aliased, &[]);
        }
    }
    views.insert(request.ty, root);
    Ok(root)
}

/// Resources may share a binding only if one descriptor can serve them all.
pub fn check_sharing(cx: &Context, unit: &Unit) -> Fallible {
    let mut holders = FxHashMap::default();
    let mut roots: Vec<_> = unit.variables(cx).into_iter().map(|root| &cx[root]).collect();
    roots.sort_by_key(|root| root.at);
    for root in roots {
        // A heap is for descriptors of any kind.
        let Some(binding) = root.binding().filter(|binding| !binding.implicit) else { continue };
        let first = *holders.entry((binding.set, binding.binding)).or_insert(root);
        let kinds = [first, root].map(|root| cx.descriptor_kind(root));
        let is_combinable =
            |kind: &Kind| matches!(kind, Kind::Sampler | Kind::SampledImage | Kind::CombinedImageSampler);
        if kinds[0] != kinds[1] && !kinds.iter().all(is_combinable) {
            let place = format!("binding {} of set {}", binding.binding, binding.set);
            let fault =
                fault!("`{}` ({:?}) and `{}` ({:?}) are both at {place}", first.name, kinds[0], root.name, kinds[1]);
            return Err(fault
                .help("Vulkan has one row of numbers for all kinds of resource: give each its own")
                .at(root.at));
        }
    }
    Ok(())
}

/// Moves the members of a constant buffer to the root of its handle.
fn name_buffer(b: &mut Builder, buffer: RootId, handle: Value) -> Fallible {
    let bound =
        b.cx.constants.root(handle).ok_or_else(|| fault!("a constant buffer's global needs one plain binding"))?;
    b.cx[bound].data = b.cx[buffer].data.clone();
    for root in &mut b.cx.roots {
        if let RootKind::Member { of, .. } = &mut root.kind
            && *of == buffer
        {
            *of = bound;
        }
    }
    Ok(())
}
