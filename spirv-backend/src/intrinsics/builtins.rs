//! Built-in inputs, such as the invocation's place in its workgroup.

use spirv::{BuiltIn as B, Op as S};

use super::How::Input;
use super::Pattern::*;
use super::{Call, Row, row};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Op, Type, Value};
use crate::stages::builtin_type;

pub const TABLE: &[Row] = &[
    row("thread.id", &[ScalarInt], ScalarInt, Input(B::GlobalInvocationId)),
    row("thread.id.in.group", &[ScalarInt], ScalarInt, Input(B::LocalInvocationId)),
    row("flattened.thread.id.in.group", &[], ScalarInt, Input(B::LocalInvocationIndex)),
    row("group.id", &[ScalarInt], ScalarInt, Input(B::WorkgroupId)),
    row("num.workgroups", &[ScalarInt], ScalarInt, Input(B::NumWorkgroups)),
    row("workgroup.size", &[ScalarInt], ScalarInt, Input(B::WorkgroupSize)),
    row("global.size", &[ScalarInt], ScalarInt, Input(B::GlobalSize)),
    row("global.offset", &[ScalarInt], ScalarInt, Input(B::GlobalOffset)),
    row("subgroup.size", &[], ScalarInt, Input(B::SubgroupSize)),
    row("subgroup.max.size", &[], ScalarInt, Input(B::SubgroupMaxSize)),
    row("subgroup.id", &[], ScalarInt, Input(B::SubgroupId)),
    row("subgroup.local.invocation.id", &[], ScalarInt, Input(B::SubgroupLocalInvocationId)),
    row("num.subgroups", &[], ScalarInt, Input(B::NumSubgroups)),
    row("wave.get.lane.count", &[], ScalarInt, Input(B::SubgroupSize)),
];

/// The whole value of a built-in. Vulkan lacks a few of OpenCL's, which follow from others.
fn value(b: &mut Builder, builtin: B, ty: Type) -> Value {
    match builtin {
        _ if b.cx.platform.is_opencl() => b.push(Op::BuiltIn(builtin), ty, &[]),
        B::GlobalSize => {
            let [groups, size] = [B::NumWorkgroups, B::WorkgroupSize].map(|factor| value(b, factor, ty));
            b.mul(groups, size)
        }
        B::GlobalOffset => b.zero(ty),
        B::SubgroupMaxSize => value(b, B::SubgroupSize, ty),
        _ => b.push(Op::BuiltIn(builtin), ty, &[]),
    }
}

pub fn read(b: &mut Builder, builtin: B, call: &Call) -> Fallible<Value> {
    let ty = builtin_type(b.cx, builtin).ok_or_else(|| fault!("the built-in {builtin:?} cannot be read by a call"))?;
    let mut result = value(b, builtin, ty);
    if let (Some(&axis), true) = (call.arguments.first(), ty.is_vector()) {
        // Along an axis that does not exist, sizes are one and positions are zero.
        let is_size = matches!(builtin, B::NumWorkgroups | B::WorkgroupSize | B::GlobalSize | B::EnqueuedWorkgroupSize);
        let axis = b.zext(axis, Type::I32);
        let exists = b.ult(axis, ty.count());
        let lane = b.spirv(S::VectorExtractDynamic, ty.element(), &[result, axis]);
        let beyond = b.int(ty.element(), is_size.into());
        result = b.select(exists, lane, beyond);
    }
    Ok(if call.ty.is_int() && ty.is_int() { b.zext(result, call.ty) } else { result })
}
