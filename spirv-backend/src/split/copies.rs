//! Locals that stand for globals which are no memory in SPIR-V. Promotion then picks out what is read.

use spirv::{BuiltIn, Op as S, StorageClass};

use super::parts::Split;
use super::{access, composites, pointers};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, BlockId, Builder, Compound, Op, RootId, RootKind, Type, Value, space};
use crate::stages::builtin_type;

fn local(b: &mut Builder, ty: Type) -> Fallible<RootId> {
    b.cx.add_root(RootKind::Local { repeated: false }, StorageClass::Function, ty, b.at)
}

/// The values lie `stride` bytes apart. Those that a `declared` has no room for are left out.
pub fn of_values(b: &mut Builder, values: &[Split], stride: u32, declared: Type) -> Fallible<RootId> {
    let root = local(b, declared)?;
    let offsets = (0..b.cx.types.size(declared) as u32).step_by(stride.max(1) as usize);
    for (offset, value) in offsets.zip(values) {
        let pointer = Split { ty: Type::PTR, parts: pointers::into(b, root, offset) };
        let store = Access::new(Action::Store, b.cx[root].align | u64::from(offset));
        access::access(b, store, Type::VOID, &[pointer, value.clone()])?;
    }
    Ok(root)
}

fn of_value(b: &mut Builder, value: Split) -> Fallible<RootId> {
    let declared = value.ty;
    of_values(b, &[value], u32::MAX, declared)
}

pub fn of_builtin(b: &mut Builder, builtin: BuiltIn, declared: Type) -> Fallible<RootId> {
    let ty = builtin_type(b.cx, builtin).unwrap_or(Type::I32);
    let whole = b.push(Op::BuiltIn(builtin), ty, &[]);
    if !declared.is_number() || !ty.is_number() {
        // The program sees bytes, so each lane is stored for itself.
        let columns: Vec<Value> = match b.cx.types.get(ty) {
            Some(&Compound::Columns { count, .. }) => (0..count).map(|column| b.extract(whole, column)).collect(),
            _ => vec![whole],
        };
        let lanes: Vec<_> = columns.into_iter().flat_map(|column| b.lanes(column)).collect();
        let lanes: Vec<_> = lanes.into_iter().map(|lane| Split { ty: b.ty(lane), parts: vec![lane] }).collect();
        return of_values(b, &lanes, lanes[0].ty.bits().div_ceil(8), declared);
    } else if ty.kind != declared.kind || declared.count() > ty.count() || ty.is_float() && ty.bits() != declared.bits()
    {
        let [ty, declared] = [ty, declared].map(|ty| b.cx.types.show(ty));
        return Err(fault!("the built-in {builtin:?} is `{ty}`, not `{declared}`"));
    }
    let mut value = Split { ty: declared.of(ty), parts: vec![b.resize(whole, Type::I32.times(declared.count()))] };
    if ty.is_int() {
        value.parts = composites::operation(b, Op::Spirv(S::UConvert), declared, std::slice::from_ref(&value))?;
    }
    of_value(b, Split { ty: declared, ..value })
}

/// An input of words, as the booleans that the program declares.
pub fn of_booleans(b: &mut Builder, input: RootId, declared: Type) -> Fallible<RootId> {
    let ty = b.cx[input].ty;
    let pointer = Split { ty: Type::pointer(space::INPUT), parts: pointers::to_start_of(b, input) };
    let words = access::access(b, Access::new(Action::Load, 4), ty, &[pointer])?;
    let zeros = words.iter().map(|&word| b.zero(b.ty(word))).collect();
    let operands = [Split { ty, parts: words }, Split { ty, parts: zeros }];
    let parts = composites::operation(b, Op::Spirv(S::INotEqual), declared, &operands)?;
    of_value(b, Split { ty: declared, parts })
}

/// A kernel's constant, copied where the function starts.
pub fn of_constant(b: &mut Builder, constant: RootId) -> Fallible<RootId> {
    let copy = local(b, b.cx[constant].ty)?;
    b.cx[copy].align = b.cx[constant].align;
    b.prepend(BlockId::ENTRY, |b| b.copy_whole(copy, constant));
    Ok(copy)
}
