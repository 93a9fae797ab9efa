//! The functions that remain. A value of several parts crosses their boundary as a struct of those parts.
//!
//! A shader's pointer crosses as a pointer to an array of words. The caller copies the bytes in, and back out.

use spirv::StorageClass;

use super::parts::{Split, each_leaf, pack, packed_type, unpack};
use super::pointers;
use crate::diagnostic::{Fallible, excess, fault};
use crate::ir::{
    BlockId, Builder, Compound, Constant, Context, Op, Parameter, Pointer, RootId, RootKind, Type, Value, space,
};
use crate::limits::MAX_PARAMETERS;

pub fn exported_type(cx: &mut Context, ty: Type) -> Fallible<Type> {
    each_leaf(cx, ty, 0, &mut |_, leaf| {
        if !cx.platform.has_physical_pointers() && (leaf.is_pointer() || cx.types.is_handle(leaf)) {
            let fault = fault!("`{}` cannot pass to or from another SPIR-V module here", cx.types.show(leaf));
            return Err(fault.help("make the function `internal`, and share it through `link` in spirv.toml"));
        }
        Ok(())
    })?;
    packed_type(cx, ty)
}

/// The runtime copies what a `byval` pointer points to, so that has the declared size and alignment.
fn passed_type(cx: &mut Context, parameter: &Parameter) -> Fallible<Type> {
    let ty = exported_type(cx, parameter.ty)?;
    let (Some(pointee), Some(class)) = (parameter.attributes.byval, space::storage_class(ty.address_space())) else {
        return Ok(ty);
    };
    if parameter.ty != Type::pointer(ty.address_space()) {
        return Err(fault!("only a pointer can be passed `byval`"));
    }
    cx.check_object(pointee)?;
    let unit = cx.types.align(pointee).min(64) as u32;
    let element = if unit <= 4 { Type::int(8 * unit) } else { Type::I32.times(unit / 4) };
    let units = cx.types.intern(Compound::Array { element, count: (cx.types.size(pointee) / u64::from(unit)).max(1) });
    let pointee = cx.types.record(vec![units]);
    Ok(cx.typed_pointer(class, pointee))
}

/// The root that stands for a shader's pointer parameter, with the pointer's type. Its size is zero if it is not given.
fn passed_root(b: &mut Builder, parameter: &Parameter) -> Fallible<Option<(RootId, Type)>> {
    if b.cx.platform.has_physical_pointers() || !space::PER_INVOCATION.map(Type::pointer).contains(&parameter.ty) {
        return Ok(None);
    }
    let pointee = parameter.attributes.byval.or(parameter.attributes.sret);
    pointee.map(|pointee| b.cx.check_object(pointee)).transpose()?;
    let count = pointee.map_or(parameter.attributes.dereferenceable, |pointee| b.cx.types.size(pointee));
    let bytes = b.cx.types.intern(Compound::Array { element: Type::I8, count });
    b.cx.types.lay_out_new(bytes)?;
    let root = b.cx.add_root(RootKind::Passed, StorageClass::Function, bytes, b.at)?;
    let words = b.cx.types.intern(Compound::Block(root));
    Ok(Some((root, b.cx.typed_pointer(StorageClass::Function, words))))
}

/// Copies stand in for the pointers only if their sizes are known, and the callee has no other way to their bytes.
fn check_copies(b: &Builder, copies: &[(&Parameter, RootId, Pointer)]) -> Fallible {
    let is_alone = |parameter: &Parameter| parameter.attributes.noalias || parameter.attributes.byval.is_some();
    if copies.iter().any(|&(parameter, root, _)| !is_alone(parameter) || b.cx[root].size() == 0) {
        let fault = fault!("the pointers that an imported function takes need known sizes, and must not overlap");
        return Err(fault.help("declare each as `byval`, or as `noalias` with `dereferenceable` or `sret`"));
    }
    // `noalias` keeps apart the bytes that are accessed, but all that are passed get copied back.
    let returning = copies.iter().filter(|(parameter, ..)| parameter.attributes.byval.is_none());
    let mut roots: Vec<_> = returning.map(|(_, _, outside)| b.cx.constants.root(outside.base)).collect();
    roots.sort_unstable();
    if roots.windows(2).any(|pair| pair[0].is_none() || pair[0] == pair[1]) {
        let fault = fault!("an imported function's pointers may lead into the same variable here");
        return Err(fault.help("pass each a variable of its own, or declare those that are only read as `byval`"));
    }
    Ok(())
}

fn copy(b: &mut Builder, root: RootId, outside: Pointer, inwards: bool) {
    let inside = b.start_of(root);
    let length = b.word(b.cx[root].size());
    let [target, source] = if inwards { [inside, outside] } else { [outside, inside] };
    let operands = [target.base, target.offset, source.base, source.offset, length];
    b.push(Op::Copy { overlapping: false, volatile: false, align_log2: 0 }, Type::VOID, &operands);
}

/// Replaces the parameters of the builder's function, and returns each old one with its parts.
pub fn receive(b: &mut Builder, parameters: &[Parameter], is_kernel: bool) -> Fallible<Vec<(Value, Vec<Value>)>> {
    if parameters.len() > MAX_PARAMETERS {
        let fault = excess!("this has more parameters than SPIR-V's limit of {MAX_PARAMETERS}");
        return Err(fault.help("gather them in a struct"));
    }
    let mut received = Vec::new();
    for (old, parameter) in std::mem::take(&mut b.f[BlockId::ENTRY].parameters).into_iter().zip(parameters) {
        if let Some((root, ty)) = passed_root(b, parameter)? {
            b.f.add_parameter(BlockId::ENTRY, ty, b.at);
            received.push((old, pointers::to_start_of(b, root)));
            continue;
        }
        let ty = passed_type(b.cx, parameter)?;
        if is_kernel && (b.cx.types.member_count(ty).is_some() || ty.is_bool()) {
            let fault = fault!("a kernel cannot take `{}` as an argument", b.cx.types.show(parameter.ty));
            return Err(fault.help("pass a struct through a `byval` pointer, and a boolean as an integer"));
        }
        let new = b.f.add_parameter(BlockId::ENTRY, ty, b.at);
        received.push((
            old,
            if parameter.attributes.byval.is_some() { vec![b.bitcast(new, parameter.ty)] } else { unpack(b, new) },
        ));
    }
    Ok(received)
}

pub fn call(
    b: &mut Builder,
    callee: Value,
    parameters: &[Parameter],
    ty: Type,
    arguments: &[Split],
) -> Fallible<Vec<Value>> {
    let mut packed = vec![callee];
    let mut copies = Vec::new();
    for (argument, parameter) in arguments.iter().zip(parameters) {
        if let Some((root, ty)) = passed_root(b, parameter)? {
            copies.push((parameter, root, pointers::address(b, argument)));
            packed.push(b.cx.constants.intern(ty, Constant::Variable(root)));
            continue;
        }
        let wanted = passed_type(b.cx, parameter)?;
        packed.push(if parameter.attributes.byval.is_some() {
            b.bitcast(argument.parts[0], wanted)
        } else {
            pack(b, &argument.parts)
        });
    }
    let ty = exported_type(b.cx, ty)?;
    check_copies(b, &copies)?;
    copies.iter().for_each(|&(_, root, outside)| copy(b, root, outside, true));
    let result = b.push(Op::Call, ty, &packed);
    for (_, root, outside) in copies.into_iter().filter(|(parameter, ..)| parameter.attributes.byval.is_none()) {
        copy(b, root, outside, false);
    }
    Ok(unpack(b, result))
}

/// A call that will be inlined passes each part for itself. The last word of a function's address tells which it is.
pub fn inlined(b: &mut Builder, op: Op, ty: Type, mut xs: &[Split]) -> Fallible<Vec<Value>> {
    let mut operands = Vec::new();
    if let (Op::CallThrough(_), [pointer, arguments @ ..]) = (op, xs) {
        operands.extend(pointers::to_words(b, &pointer.parts).pop());
        xs = arguments;
    }
    operands.extend(xs.iter().flat_map(|x| &x.parts));
    let ty = packed_type(b.cx, ty)?;
    let result = b.push(op, ty, &operands);
    Ok(unpack(b, result))
}
