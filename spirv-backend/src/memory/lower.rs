//! Turns a shader's accesses into access chains, with loads and stores at their ends.

use rustc_hash::FxHashSet;
use spirv::{MemoryAccess, Op as S, StorageClass};

use super::atomics::Cell;
use super::linear::{Linear, Offsets};
use super::resolve::root_of;
use super::shape::{accessed_type, storage_of, trusted_alignment, typed_routes};
use super::{images, path, texels, words};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Builder, Cfg, Constant, Op, Rewrite, RootId, Type, Value};
use crate::reflection::DataType;

/// How far back an index is searched for the mark that it is not uniform.
const MAX_SEARCHED: usize = 64;

/// A variable, or one descriptor of an array of them.
#[derive(Clone, Copy)]
pub struct Place {
    pub root: RootId,
    index: Option<Value>,
    pub non_uniform: bool,
}

pub struct Places {
    has_marks: bool,
}

pub fn lower(b: &mut Builder) -> Fallible {
    let has_marks = b.f.has_had(|inst| matches!(inst.op, Op::NonUniform));
    let (offsets, places) = (Offsets::of(b, &Cfg::of(b.f).order), Places { has_marks });
    b.rewrite(&mut |b, value| {
        let (op, ty) = (b.f[value].op, b.f[value].ty);
        if !matches!(op, Op::Access(_) | Op::Image(..) | Op::Length(_)) {
            return Ok(Rewrite::Keep);
        }
        let operands = b.f.operands(value).to_vec();
        let place = places.of(b, operands[0])?;
        Ok(Rewrite::Replace(match op {
            Op::Access(access) if b.cx[place.root].data.is_none() => {
                texels::access(b, &places, access, accessed_type(b, value), &operands)?
            }
            Op::Access(access) => memory_access(b, &offsets, place, access, accessed_type(b, value), &operands)?,
            Op::Image(opcode, _) => images::operation(b, &places, opcode, ty, &operands)?,
            _ => length(b, place),
        }))
    })
}

impl Places {
    pub fn of(&self, b: &Builder, base: Value) -> Fallible<Place> {
        let handle = b.defined_by(base, Op::Texel).map_or(base, |operands| operands[0]);
        let root = root_of(b, handle).ok_or_else(|| fault!("this handle is never given a resource"))?;
        let index = b.defined_by(handle, Op::Element).map(|operands| operands[1]);
        Ok(Place { root, index, non_uniform: self.has_marks && index.is_some_and(|index| may_be_marked(b, index)) })
    }
}

/// Whether an index may derive from one that is marked. Marking too many is safe.
fn may_be_marked(b: &Builder, index: Value) -> bool {
    let (mut seen, mut stack) = (FxHashSet::default(), vec![index]);
    while let Some(value) = stack.pop() {
        let is_private = |class| matches!(class, StorageClass::Function | StorageClass::Private);
        match b.f.op(value) {
            None => {}
            Some(Op::NonUniform | Op::Parameter | Op::Read(_)) => return true,
            _ if seen.len() > MAX_SEARCHED || b.cx.types.pointer_class(b.ty(value)).is_some_and(is_private) => {
                return true;
            }
            _ => stack.extend(b.f.operands(value).iter().filter(|&&operand| seen.insert(operand))),
        }
    }
    false
}

impl Place {
    /// The pointer to a `pointee` that these indices reach.
    pub fn pointer(self, b: &mut Builder, indices: &[Value], pointee: Type) -> Value {
        let ty = b.cx.typed_pointer(b.cx[self.root].class, pointee);
        let mut operands = vec![b.cx.constants.intern(ty, Constant::Variable(self.root))];
        operands.extend(self.index.iter().chain(indices));
        if operands.len() == 1 {
            return operands[0];
        }
        let pointer = b.spirv(S::AccessChain, ty, &operands);
        b.f[pointer].non_uniform = self.non_uniform;
        pointer
    }

    pub fn load(self, b: &mut Builder, pointer: Value, ty: Type, volatile: bool) -> Value {
        if volatile {
            let flags = b.literal(MemoryAccess::VOLATILE.bits());
            return b.push(Op::Raw(S::Load), ty, &[pointer, flags]);
        }
        let loaded = b.spirv(S::Load, ty, &[pointer]);
        let root = &b.cx[self.root];
        b.f[loaded].immutable =
            root.data.is_none() || !root.is_shared() && root.representation.as_ref().is_some_and(|own| !own.written);
        loaded
    }

    pub fn store(b: &mut Builder, pointer: Value, value: Value, volatile: bool) -> Value {
        let flags = b.literal(MemoryAccess::VOLATILE.bits());
        b.spirv(S::Store, Type::VOID, &[pointer, value, flags][..2 + usize::from(volatile)])
    }
}

fn memory_access(
    b: &mut Builder,
    offsets: &Offsets,
    place: Place,
    access: Access,
    ty: Type,
    operands: &[Value],
) -> Fallible<Value> {
    let (root, member) = storage_of(b.cx, place.root);
    let (place, values) = (Place { root, ..place }, &operands[2..]);
    let typed = b.cx[root].representation.as_ref().filter(|own| !own.words).and_then(|own| own.data.as_ref());
    let offset: Linear = offsets.analyse(b, operands[1], trusted_alignment(access, typed.is_some()));
    let Some(data) = typed else {
        return words::access(b, place, access, ty, &offset.moved(member.unwrap_or(0).into()), values);
    };
    let routes = typed_routes(data, member, access, ty, &offset)
        .ok_or_else(|| fault!("this access no longer fits its variable"))?;
    let (width, each) = (8 * u32::from(access.bytes), if routes.len() == 1 { ty } else { ty.element() });
    let mut results = Vec::new();
    for (lane, (path, leaf)) in (0..).zip(&routes) {
        let indices = path.build(b);
        let pointer = place.pointer(b, &indices, *leaf);
        results.push(match access.action {
            _ if access.ordering.is_some() => {
                Cell { pointer, ty: *leaf, class: b.cx[root].class }.perform(b, access, ty, values)?
            }
            Action::Store => {
                let value = if routes.len() == 1 { values[0] } else { b.extract(values[0], lane) };
                let value = b.reinterpret(value, width, *leaf);
                Place::store(b, pointer, value, access.volatile)
            }
            _ => {
                let loaded = place.load(b, pointer, *leaf, access.volatile);
                b.reinterpret(loaded, width, each)
            }
        });
    }
    Ok(if access.action == Action::Load { b.construct(ty, &results) } else { results[0] })
}

/// The count of a buffer's elements, from that of its representation's.
fn length(b: &mut Builder, place: Place) -> Value {
    fn tail(data: &DataType) -> (u32, u32, Option<u32>, u32) {
        match data {
            DataType::Array { count, stride, .. } => (0, 0, *count, *stride),
            DataType::Struct { members, .. } if data.is_open_ended() => {
                let (index, last) = (members.len() - 1, &members[members.len() - 1]);
                let (_, offset, count, stride) = tail(&last.data);
                (index as u32, last.offset + offset, count, stride)
            }
            _ => (0, 0, Some(1), 1),
        }
    }
    let root = &b.cx[place.root];
    let [declared, stored] = [root.data.as_ref(), root.representation.as_ref().and_then(|own| own.data.as_ref())]
        .map(|data| data.map_or((0, 0, Some(1), 1), tail));
    if let Some(count) = declared.2.or(stored.2) {
        return b.word(count);
    }
    let block = b.cx.types.intern(crate::ir::Compound::Block(place.root));
    let operands = [place.pointer(b, &[], block), b.literal(stored.0)];
    let count = b.spirv(S::ArrayLength, Type::I32, &operands);
    if (declared.1, declared.3) == (stored.1, stored.3) {
        return count;
    }
    let bytes = b.mul(count, stored.3);
    let bytes = b.sub(bytes, declared.1);
    path::divide(b, bytes, declared.3.max(1))
}
