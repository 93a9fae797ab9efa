//! Afterwards each handle that is still used is a root with a set and a binding, or an element of one.
//!
//! Explicit bindings are reserved first. Implicit ones take the lowest free numbers in order, and heaps follow.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use spirv::{Decoration, Dim, StorageClass};

use crate::diagnostic::{Fallible, Position, fault};
use crate::ir::{Binding, Builder, Cfg, Context, HandleSource, Op, Rewrite, RootId, RootKind, Type, Unit, Value};
use crate::limits::MAX_NAME_BYTES;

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
        let b = Builder::new(cx, &mut unit.function);
        for value in b.f.insts_in(&Cfg::of(b.f).order) {
            if let Op::Handle(..) = b.f[value].op {
                requests.push(((number, value), request(&b, value).map_err(|fault| fault.at(b.f[value].at))?));
            }
        }
    }
    let numbers = assign_numbers(requests.iter().map(|(_, request)| request))?;
    let (mut roots, mut bound) = (FxHashMap::default(), FxHashMap::default());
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

fn request(b: &Builder, handle: Value) -> Fallible<Request> {
    let (operands, at) = (b.f.operands(handle), b.f[handle].at);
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
            Ok(Request { slot, ty, count, index: operands[3], name: text_at(b, operands[4]), at })
        }
        (HandleSource::Heap, _) => {
            let name =
                if slot == Slot::Heap(Heap::Samplers) { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" };
            Ok(Request { slot, ty, count: None, index: operands[0], name: name.into(), at })
        }
        (_, Some(Op::Handle(HandleSource::Explicit | HandleSource::Implicit | HandleSource::Heap, _))) => {
            request(b, operands[0]).map(|buffer| Request {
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

/// The string that a global starts with.
fn text_at(b: &Builder, base: Value) -> String {
    let pieces = b.cx.constants.root(base).and_then(|root| b.cx[root].initial.as_deref()).unwrap_or_default();
    let bytes = (0..)
        .zip(pieces)
        .map_while(|(at, piece)| b.number(piece.value).filter(|&byte| byte != 0 && piece.offset == at));
    String::from_utf8_lossy(&bytes.map(|byte| byte as u8).take(MAX_NAME_BYTES).collect::<Vec<_>>()).into_owned()
}

/// The set and the binding of each slot.
fn assign_numbers<'a>(requests: impl Iterator<Item = &'a Request>) -> Fallible<BTreeMap<Slot, (u32, u32)>> {
    let slots: BTreeMap<_, _> = requests.map(|request| (request.slot, request.at)).collect();
    let (mut numbers, mut taken, mut lowest_free, mut last_order) =
        (BTreeMap::new(), BTreeSet::new(), BTreeMap::new(), None);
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
            Slot::Implicit { set, .. } => free_in(set),
            Slot::Heap(_) => free_in(0),
        };
        taken.insert(number);
        numbers.insert(slot, number);
    }
    Ok(numbers)
}

fn class_of(cx: &Context, ty: Type) -> Fallible<StorageClass> {
    let is_supported = |image: crate::ir::ImageType| {
        image.channel.is_number() && image.sampled != 0 && !matches!(image.dim, Dim::DimRect | Dim::DimSubpassData)
    };
    match cx.types.buffer(ty) {
        Some((_, class, _)) => Ok(class),
        None if cx.types.image(ty).is_some_and(|image| !image.suits_format()) => {
            let fault = fault!("the channels of `{}` do not suit its format", cx.types.show(ty));
            Err(fault.help("use integers with an integer format, and floats with any other"))
        }
        None if cx.types.image(ty).is_some_and(is_supported)
            || matches!(cx.types.target(ty), Some(("Sampler", ..))) =>
        {
            Ok(StorageClass::UniformConstant)
        }
        None if cx.types.image(ty).is_some_and(|image| image.dim == Dim::DimSubpassData) => {
            let fault = fault!("a subpass input needs an attachment index, which LLVM's handles do not carry");
            Err(fault.help("bind the attachment as a 2D image, and load the texel at the fragment's position"))
        }
        None => Err(fault!("`{}` is no resource that Vulkan can bind", cx.types.show(ty))),
    }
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
    let root = cx.add_root(RootKind::Descriptor(Some(binding)), class_of(cx, request.ty)?, request.ty, request.at)?;
    (cx[root].name, cx[root].read_only) =
        (request.name.clone(), cx.types.buffer(request.ty).is_some_and(|buffer| !buffer.2));
    // If there are several earlier views, they have been marked already.
    for view in views.values().next().into_iter().flat_map(|&earlier| [earlier, root]) {
        if cx[view].class == StorageClass::StorageBuffer {
            cx[view].decorate(Decoration::Aliased, &[]);
        }
    }
    views.insert(request.ty, root);
    Ok(root)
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
