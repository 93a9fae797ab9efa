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
use super::{Call, Intrinsic, Row, float, memory, row, vector};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Op, Type, Value, space};

const TABLE: &[Row] = &[
    ("get_global_id", "n:w", Input(B::GlobalInvocationId)),
    ("get_local_id", "n:w", Input(B::LocalInvocationId)),
    ("get_group_id", "n:w", Input(B::WorkgroupId)),
    ("get_global_size", "n:w", Input(B::GlobalSize)),
    ("get_local_size", "n:w", Input(B::WorkgroupSize)),
    ("get_enqueued_local_size", "n:w", Input(B::EnqueuedWorkgroupSize)),
    ("get_num_groups", "n:w", Input(B::NumWorkgroups)),
    ("get_global_offset", "n:w", Input(B::GlobalOffset)),
    ("get_work_dim", "n:", Input(B::WorkDim)),
    ("get_global_linear_id", "n:", Input(B::GlobalLinearId)),
    ("get_local_linear_id", "n:", Input(B::LocalInvocationIndex)),
    ("get_sub_group_size", "n:", Input(B::SubgroupSize)),
    ("get_max_sub_group_size", "n:", Input(B::SubgroupMaxSize)),
    ("get_num_sub_groups", "n:", Input(B::NumSubgroups)),
    ("get_enqueued_num_sub_groups", "n:", Input(B::NumEnqueuedSubgroups)),
    ("get_sub_group_id", "n:", Input(B::SubgroupId)),
    ("get_sub_group_local_id", "n:", Input(B::SubgroupLocalInvocationId)),
    ("get_sub_group_eq_mask", "j:", Input(B::SubgroupEqMask)),
    ("get_sub_group_ge_mask", "j:", Input(B::SubgroupGeMask)),
    ("get_sub_group_gt_mask", "j:", Input(B::SubgroupGtMask)),
    ("get_sub_group_le_mask", "j:", Input(B::SubgroupLeMask)),
    ("get_sub_group_lt_mask", "j:", Input(B::SubgroupLtMask)),
    ("isequal", "J:FF", With(|b, c| relation(b, c, S::FOrdEqual))),
    ("isnotequal", "J:FF", With(|b, c| relation(b, c, S::FUnordNotEqual))),
    ("isgreater", "J:FF", With(|b, c| relation(b, c, S::FOrdGreaterThan))),
    ("isgreaterequal", "J:FF", With(|b, c| relation(b, c, S::FOrdGreaterThanEqual))),
    ("isless", "J:FF", With(|b, c| relation(b, c, S::FOrdLessThan))),
    ("islessequal", "J:FF", With(|b, c| relation(b, c, S::FOrdLessThanEqual))),
    ("islessgreater", "J:FF", With(|b, c| relation(b, c, S::FOrdNotEqual))),
    ("isordered", "J:FF", With(|b, c| relation(b, c, S::Ordered))),
    ("isunordered", "J:FF", With(|b, c| relation(b, c, S::Unordered))),
    ("isnan", "J:F", With(|b, c| relation(b, c, S::IsNan))),
    ("isinf", "J:F", With(|b, c| relation(b, c, S::IsInf))),
    ("isfinite", "J:F", With(|b, c| relation(b, c, S::IsFinite))),
    ("isnormal", "J:F", With(|b, c| relation(b, c, S::IsNormal))),
    ("signbit", "J:F", With(sign_bit)),
    ("any", "n:I", With(|b, c| Ok(test_signs(b, c, S::Any, S::BitwiseOr)))),
    ("all", "n:I", With(|b, c| Ok(test_signs(b, c, S::All, S::BitwiseAnd)))),
    ("to_global", "p:p", With(memory::explicit_cast)),
    ("to_local", "p:p", With(memory::explicit_cast)),
    ("to_private", "p:p", With(memory::explicit_cast)),
    ("__to_global", "p:p", With(memory::explicit_cast)),
    ("__to_local", "p:p", With(memory::explicit_cast)),
    ("__to_private", "p:p", With(memory::explicit_cast)),
    ("get_fence", "w:p", With(fence_of)),
    ("prefetch", "v:pn", Nothing),
    ("printf", "w:p*", With(print)),
];

pub fn find(name: &str) -> Option<Intrinsic> {
    let families = [atomics::find, groups::find, images::find, integers::find, conversions::find, library::find];
    row(TABLE, name).or_else(|| families.iter().find_map(|find| find(name))).or_else(|| unsupported::find(name))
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
