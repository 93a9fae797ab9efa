//! The built-in functions of OpenCL C, by their demangled names.

mod atomics;
mod conversions;
mod groups;
mod images;
mod integers;
mod library;
mod mangling;
mod opaque;
mod unsupported;

pub use atomics::atomic_access;
pub use conversions::raw_convert;
pub use groups::{raw_async_copy, raw_wait};
pub use library::find as find_standard;
pub use mangling::{Mangled, demangle};
pub use opaque::{opaque_type, unwrap_arguments};

use spirv::{BuiltIn as B, Op as S, OpenclStd100Op as Cl};

use super::How::{Input, Nothing, With};
use super::Pattern::*;
use super::{Call, Intrinsic, Row, float, look_up, memory, row, vector};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Op, Type, Value, space};

const TABLE: &[Row] = &[
    row("get_global_id", &[Word], ScalarInt, Input(B::GlobalInvocationId)),
    row("get_local_id", &[Word], ScalarInt, Input(B::LocalInvocationId)),
    row("get_group_id", &[Word], ScalarInt, Input(B::WorkgroupId)),
    row("get_global_size", &[Word], ScalarInt, Input(B::GlobalSize)),
    row("get_local_size", &[Word], ScalarInt, Input(B::WorkgroupSize)),
    row("get_enqueued_local_size", &[Word], ScalarInt, Input(B::EnqueuedWorkgroupSize)),
    row("get_num_groups", &[Word], ScalarInt, Input(B::NumWorkgroups)),
    row("get_global_offset", &[Word], ScalarInt, Input(B::GlobalOffset)),
    row("get_work_dim", &[], ScalarInt, Input(B::WorkDim)),
    row("get_global_linear_id", &[], ScalarInt, Input(B::GlobalLinearId)),
    row("get_local_linear_id", &[], ScalarInt, Input(B::LocalInvocationIndex)),
    row("get_sub_group_size", &[], ScalarInt, Input(B::SubgroupSize)),
    row("get_max_sub_group_size", &[], ScalarInt, Input(B::SubgroupMaxSize)),
    row("get_num_sub_groups", &[], ScalarInt, Input(B::NumSubgroups)),
    row("get_enqueued_num_sub_groups", &[], ScalarInt, Input(B::NumEnqueuedSubgroups)),
    row("get_sub_group_id", &[], ScalarInt, Input(B::SubgroupId)),
    row("get_sub_group_local_id", &[], ScalarInt, Input(B::SubgroupLocalInvocationId)),
    row("get_sub_group_eq_mask", &[], AnyInt, Input(B::SubgroupEqMask)),
    row("get_sub_group_ge_mask", &[], AnyInt, Input(B::SubgroupGeMask)),
    row("get_sub_group_gt_mask", &[], AnyInt, Input(B::SubgroupGtMask)),
    row("get_sub_group_le_mask", &[], AnyInt, Input(B::SubgroupLeMask)),
    row("get_sub_group_lt_mask", &[], AnyInt, Input(B::SubgroupLtMask)),
    row("isequal", &[Float, Float], IntLanes, With(|b, c| relation(b, c, S::FOrdEqual))),
    row("isnotequal", &[Float, Float], IntLanes, With(|b, c| relation(b, c, S::FUnordNotEqual))),
    row("isgreater", &[Float, Float], IntLanes, With(|b, c| relation(b, c, S::FOrdGreaterThan))),
    row("isgreaterequal", &[Float, Float], IntLanes, With(|b, c| relation(b, c, S::FOrdGreaterThanEqual))),
    row("isless", &[Float, Float], IntLanes, With(|b, c| relation(b, c, S::FOrdLessThan))),
    row("islessequal", &[Float, Float], IntLanes, With(|b, c| relation(b, c, S::FOrdLessThanEqual))),
    row("islessgreater", &[Float, Float], IntLanes, With(|b, c| relation(b, c, S::FOrdNotEqual))),
    row("isordered", &[Float, Float], IntLanes, With(|b, c| relation(b, c, S::Ordered))),
    row("isunordered", &[Float, Float], IntLanes, With(|b, c| relation(b, c, S::Unordered))),
    row("isnan", &[Float], IntLanes, With(|b, c| relation(b, c, S::IsNan))),
    row("isinf", &[Float], IntLanes, With(|b, c| relation(b, c, S::IsInf))),
    row("isfinite", &[Float], IntLanes, With(|b, c| relation(b, c, S::IsFinite))),
    row("isnormal", &[Float], IntLanes, With(|b, c| relation(b, c, S::IsNormal))),
    row("signbit", &[Float], IntLanes, With(sign_bit)),
    row("any", &[Int], ScalarInt, With(|b, c| Ok(test_signs(b, c, S::Any, S::BitwiseOr)))),
    row("all", &[Int], ScalarInt, With(|b, c| Ok(test_signs(b, c, S::All, S::BitwiseAnd)))),
    row("to_global", &[Pointer], Pointer, With(memory::explicit_cast)),
    row("to_local", &[Pointer], Pointer, With(memory::explicit_cast)),
    row("to_private", &[Pointer], Pointer, With(memory::explicit_cast)),
    row("__to_global", &[Pointer], Pointer, With(memory::explicit_cast)),
    row("__to_local", &[Pointer], Pointer, With(memory::explicit_cast)),
    row("__to_private", &[Pointer], Pointer, With(memory::explicit_cast)),
    row("get_fence", &[Pointer], Word, With(fence_of)),
    row("prefetch", &[Pointer, ScalarInt], Void, Nothing),
    row("printf", &[Pointer, More], Word, With(print)),
];

pub fn find(name: &str) -> Option<Intrinsic> {
    let families = [atomics::find, groups::find, images::find, integers::find, conversions::find, library::find];
    look_up(TABLE, name).or_else(|| families.iter().find_map(|find| find(name))).or_else(|| unsupported::find(name))
}

/// A byte pointer, as a pointer to `pointee`.
fn typed(b: &mut Builder, pointer: Value, pointee: Type) -> Fallible<Value> {
    let space = b.ty(pointer).address_space();
    let class = space::storage_class(space).ok_or_else(|| fault!("SPIR-V has no address space {space}"))?;
    let ty = b.cx.typed_pointer(class, pointee);
    Ok(if pointee == Type::I8 { pointer } else { b.bitcast(pointer, ty) })
}

/// True is 1 in a scalar and -1 in a vector.
pub fn truth(b: &mut Builder, holds: Value, ty: Type) -> Value {
    if ty.is_vector() { b.sext(holds, ty) } else { b.zext(holds, ty) }
}

fn relation(b: &mut Builder, call: &Call, opcode: S) -> Fallible<Value> {
    let holds = b.spirv(opcode, call.ty.of(Type::BOOL), call.arguments);
    Ok(truth(b, holds, call.ty))
}

fn sign_bit(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let negative = float::sign_bit(b, call[0]);
    Ok(truth(b, negative, call.ty))
}

fn test_signs(b: &mut Builder, call: &Call, whole: S, pairwise: S) -> Value {
    let negative = b.slt(call[0], 0);
    let holds = vector::test_lanes(b, negative, whole, pairwise);
    b.zext(holds, call.ty)
}

/// The bits of memory semantics that stand for what a pointer points into.
pub fn memory_of(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if !b.cx.platform.has_physical_pointers() {
        return Err(fault!("Vulkan has no generic pointers"));
    }
    let generic = b.push(Op::SpaceCast, Type::pointer(space::GENERIC), call.arguments);
    Ok(b.spirv(S::GenericPtrMemSemantics, Type::I32, &[generic]))
}

/// SPIR-V's bits for local and global memory lie eight places above OpenCL's flags.
fn fence_of(b: &mut Builder, call: &Call) -> Fallible<Value> {
    memory_of(b, call).map(|semantics| b.lshr(semantics, 8))
}

fn print(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if b.ty(call[0]) != Type::pointer(space::CONSTANT) {
        return Err(fault!("the format of `printf` must be in constant memory, address space 2"));
    }
    Ok(b.push(Op::OpenCl(Cl::printf), call.ty, call.arguments))
}
