//! Afterwards a shader's accesses are access chains, with loads and stores at their ends.

use spirv::Op as S;

use super::atomics::Cell;
use super::linear::{Offsets, trusted_alignment};
use super::place::{Place, Places, pointee, storage_of};
use super::{images, leaves, path, texels, variables, words};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{AccessOperands, Action, Builder, Cfg, Compound, Op, Rewrite, RootKind, Type, Value};
use crate::reflection::DataType;

pub fn lower(b: &mut Builder) -> Fallible {
    let offsets = Offsets::of(b, &Cfg::of(b.f).order);
    let places = Places::of_function(b);
    b.rewrite(&mut |b, value| {
        let op = b.f[value].op;
        let ty = b.f[value].ty;
        if op.base_positions().is_empty() {
            return Ok(Rewrite::Keep);
        }
        let operands = b.f.operands(value).to_vec();
        Ok(Rewrite::Replace(match (op, b.as_access(value)) {
            (_, Some(access)) => {
                memory_access(b, &offsets, places.of(b, access.pointer.base)?, access, &operands[2..])?
            }
            (Op::Image(opcode, _), _) => {
                let image = places.of(b, operands[0])?;
                let sampler = op.family().takes_sampler().then(|| places.of(b, operands[1])).transpose()?;
                images::operation(b, Op::Spirv(opcode), ty, image, sampler, &operands[2..])?
            }
            (Op::OnVariables(opcode), _) => variables::operation(b, &offsets, &places, opcode, ty, operands)?,
            _ => length(b, places.of(b, operands[0])?),
        }))
    })
}

fn memory_access(
    b: &mut Builder,
    offsets: &Offsets,
    place: Place,
    operands: AccessOperands,
    values: &[Value],
) -> Fallible<Value> {
    let AccessOperands { access, pointer, ty, .. } = operands;
    let (root, member) = storage_of(b, place.root);
    let place = place.within(root);
    if b.cx[root].data.is_none() && b.cx[root].kind != RootKind::Device {
        return texels::access(b, place, operands, values);
    }
    let representation = b.cx[root].representation.as_ref();
    let typed = representation.filter(|chosen| !chosen.words).and_then(|chosen| chosen.data.as_ref());
    let offset = offsets.analyse(b, pointer.offset, trusted_alignment(access, typed.is_some()));
    let Some(data) = typed else {
        return words::access(b, place, access, ty, &offset.moved(member.unwrap_or(0).into()), values);
    };
    let routes = path::routes(data, member, access, ty, &offset).filter(|_| !b.cx[root].holds_booleans());
    let Some(routes) = routes else {
        if !b.cx[root].keeps_its_type() || access.ordering.is_some() {
            return Err(fault!("this access does not fit a member of `{}`", b.cx[root].name));
        }
        return leaves::access(b, place, &data.clone(), operands, &offset);
    };
    let width = 8 * u32::from(access.bytes);
    let each = if routes.len() == 1 { ty } else { ty.element() };
    let mut results = Vec::new();
    for (lane, route) in (0..).zip(&routes) {
        let indices = route.path.build(b);
        let leaf = pointee(b, route.scalar, route.lanes);
        let pointer = place.pointer(b, &indices, leaf);
        results.push(match access.action {
            _ if access.ordering.is_some() => {
                Cell { pointer, ty: leaf, class: b.cx[root].class }.perform(b, access, ty, values)?
            }
            Action::Store => {
                let value = if routes.len() == 1 { values[0] } else { b.extract(values[0], lane) };
                let value = b.reinterpret(value, width, b.cx.types.unsigned(leaf));
                place.store(b, pointer, leaf, value, access.volatile)
            }
            _ => {
                let loaded = place.load(b, pointer, leaf, access.volatile);
                b.reinterpret(loaded, width, each)
            }
        });
    }
    Ok(if access.action == Action::Load { b.construct(ty, &results) } else { results[0] })
}

/// The count of a buffer's elements, from that of its representation's.
fn length(b: &mut Builder, place: Place) -> Value {
    let root = &b.cx[place.root];
    let block =
        root.representation.as_ref().and_then(|chosen| chosen.data.as_ref()).unwrap_or(&DataType::EMPTY).clone();
    let declared = root.data.as_ref().unwrap_or(&block).tail();
    let stored = block.tail();
    let (None, DataType::Struct { members, .. }) = (declared.count.or(stored.count), &block) else {
        return b.word(declared.count.or(stored.count).unwrap_or(1));
    };
    let whole = b.cx.types.intern(Compound::Block(place.root));
    let operands = [place.pointer(b, &[], whole), b.literal(members.len() as u32 - 1)];
    let count = b.spirv(S::ArrayLength, Type::I32, &operands);
    if declared == stored {
        return count;
    }
    let bytes = b.mul(count, stored.stride);
    let bytes = b.sub(bytes, declared.offset);
    path::divide(b, bytes, declared.stride.max(1))
}
