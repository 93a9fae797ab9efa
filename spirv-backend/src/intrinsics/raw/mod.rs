//! Calls that name a SPIR-V instruction or built-in themselves, such as `__spirv_ControlBarrier`.

mod atomics;
mod images;
mod objects;
mod plain;

pub use objects::print;

use spirv::Op as S;

use super::How::{Input, With};
use super::Pattern::*;
use super::{Call, Intrinsic, float, memory, opencl, signature, vector};
use crate::diagnostic::{Fallible, fault};
use crate::grammar::{GLSL_STD_450, INSTRUCTIONS, Instruction};
use crate::ir::{Builder, Constant, Family, Op, Type, Value};
use crate::reflection::{Scalar, SpecConstant};
use crate::stages::builtin_by_name;
use crate::target::Platform;

/// The instruction's name, without what follows it to tell overloads apart.
fn opname(name: &str) -> &str {
    name.trim_start_matches("__spirv_").split('_').next().unwrap_or_default()
}

fn grammar(name: &str) -> Option<&'static Instruction> {
    INSTRUCTIONS.iter().find(|row| row.name == opname(name) && Family::of(row.code).facts().callable)
}

pub fn find(name: &str, platform: Platform) -> Option<Intrinsic> {
    if !platform.is_opencl()
        && let Some(intrinsic) = super::look_up(objects::TABLE, opname(name))
    {
        return Some(intrinsic);
    }
    let (signature, how) = match opname(name) {
        "GLSL" if !platform.is_opencl() => (signature(&[AnyNumber, More], AnyNumber), With(glsl)),
        "ocl" => return opencl::find_standard(name),
        "SpecConstant" => (signature(&[Word, Number], Number), With(spec_constant)),
        "GenericCastToPtrExplicit" => (signature(&[Pointer, More], Pointer), With(memory::explicit_cast)),
        "GenericCastToPtr" | "PtrCastToGeneric" => {
            (signature(&[Pointer, More], Pointer), With(|b, c| Ok(b.push(Op::SpaceCast, c.ty, &[c[0]]))))
        }
        "GenericPtrMemSemantics" => (signature(&[Pointer], Word), With(opencl::memory_of)),
        "Any" => (signature(&[Int], ScalarInt), With(|b, c| Ok(test_lanes(b, c, S::Any, S::BitwiseOr)))),
        "All" => (signature(&[Int], ScalarInt), With(|b, c| Ok(test_lanes(b, c, S::All, S::BitwiseAnd)))),
        "GroupAsyncCopy" => {
            (signature(&[Word, Pointer, Pointer, ScalarInt, ScalarInt, Handle], Handle), With(opencl::raw_async_copy))
        }
        "GroupWaitEvents" => (signature(&[Word, Word, Pointer], Void), With(opencl::raw_wait)),
        converts if converts.contains("Convert") && !converts.contains("Ptr") => {
            (signature(&[Number], AnyNumber), With(opencl::raw_convert))
        }
        _ if atomics::atomic_action(name).is_some() => {
            (signature(&[Pointer, Word, Word, More], Anything), With(atomics::atomic))
        }
        _ if grammar(name).is_some() => (signature(&[More], Anything), With(instruction)),
        _ => (signature(&[More], AnyNumber), Input(builtin_by_name(name)?)),
    };
    Some(Intrinsic { signature, how })
}

/// No runtime resolves such a name, so it must not become an import.
pub const UNKNOWN: Intrinsic = Intrinsic {
    signature: signature(&[More], Anything),
    how: With(|_, c| {
        let fault = fault!("`{}` names no SPIR-V instruction or built-in that is supported", c.name);
        Err(fault.help("docs/ir.md lists those that are"))
    }),
};

/// Takes an id, a default and perhaps a name.
pub fn spec_constant(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let scalar =
        if call.ty == Type::BOOL { Some(Scalar::Bool) } else { Scalar::of(call.ty).filter(|_| !call.ty.is_vector()) };
    let scalar = scalar.ok_or_else(|| fault!("a specialisation constant cannot be `{}`", b.cx.types.show(call.ty)))?;
    let name = call.arguments.get(2).and_then(|&name| match b.cx.constants.get(name)? {
        Constant::Metadata(node) => call.module.nodes[node.index()].items.first()?.text().map(String::from),
        Constant::Bytes(text) => Some(String::from_utf8_lossy(text).into_owned()),
        _ => None,
    });
    let id = call.constant(b, 0)? as u32;
    let default = call.constant(b, 1)?;
    b.cx.spec_constant(SpecConstant { id, name, scalar, default })
}

fn instruction(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let row = grammar(call.name).ok_or_else(|| fault!("`{}` names no instruction", call.name))?;
    b.cx.unchecked.insert(b.at);
    match call.arguments.first().and_then(|&first| b.cx.types.image(b.ty(first))) {
        Some(image) if !b.cx.platform.is_opencl() => images::instruction(b, call, row, &image),
        _ => plain::instruction(b, call, row),
    }
}

fn glsl(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let name = call.name.split('_').find(|part| !["", "spirv", "GLSL"].contains(part)).unwrap_or_default();
    let row = GLSL_STD_450.iter().find(|row| row.name == name);
    let Some(function) = row.and_then(|row| spirv::GlslStd450Op::from_u32(row.code)) else {
        return Err(fault!("GLSL.std.450 has no `{name}`"));
    };
    if call.arguments.iter().any(|&argument| !b.ty(argument).is_number()) {
        return Err(fault!("`{}` takes only numbers", call.name));
    }
    b.cx.unchecked.insert(b.at);
    float::maths(b, function, call.ty, call.arguments)
}

fn test_lanes(b: &mut Builder, call: &Call, whole: S, pairwise: S) -> Value {
    let holds = vector::test_lanes(b, call[0], whole, pairwise);
    b.zext(holds, call.ty)
}
