//! Calls that name a SPIR-V instruction or built-in themselves, such as `__spirv_ControlBarrier`.

use rspirv::grammar::{INSTRUCTION_TABLE, Instruction, OperandKind};
use spirv::{MemorySemantics as M, Op as S, Scope};

use super::How::{Input, With};
use super::{Call, Intrinsic, builtin_by_name, hlsl, memory, opencl};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Atomic, Builder, Constant, Family, Op, Ordering, Type, Value};
use crate::reflection::{Scalar, SpecConstant};

const ATOMICS: [(&str, Action); 21] = [
    ("FlagTestAndSet", Action::Update(Atomic::Exchange)),
    ("FlagClear", Action::Store),
    ("Load", Action::Load),
    ("Store", Action::Store),
    ("CompareExchange", Action::CompareExchange),
    ("CompareExchangeWeak", Action::CompareExchange),
    ("Exchange", Action::Update(Atomic::Exchange)),
    ("IIncrement", Action::Update(Atomic::Add)),
    ("IDecrement", Action::Update(Atomic::Sub)),
    ("IAdd", Action::Update(Atomic::Add)),
    ("ISub", Action::Update(Atomic::Sub)),
    ("SMin", Action::Update(Atomic::SMin)),
    ("UMin", Action::Update(Atomic::UMin)),
    ("SMax", Action::Update(Atomic::SMax)),
    ("UMax", Action::Update(Atomic::UMax)),
    ("And", Action::Update(Atomic::And)),
    ("Or", Action::Update(Atomic::Or)),
    ("Xor", Action::Update(Atomic::Xor)),
    ("FAddEXT", Action::Update(Atomic::FAdd)),
    ("FMinEXT", Action::Update(Atomic::FMin)),
    ("FMaxEXT", Action::Update(Atomic::FMax)),
];

/// The instruction's name, without what follows it to tell overloads apart.
fn opname(name: &str) -> &str {
    name.trim_start_matches("__spirv_").split('_').next().unwrap_or_default()
}

fn grammar(name: &str) -> Option<&'static Instruction<'static>> {
    INSTRUCTION_TABLE.iter().find(|row| row.opname == opname(name) && Family::of(row.opcode).facts().callable)
}

fn atomic_action(name: &str) -> Option<Action> {
    ATOMICS.iter().find(|row| opname(name).strip_prefix("Atomic") == Some(row.0)).map(|row| row.1)
}

pub fn find(name: &str) -> Option<Intrinsic> {
    let (signature, how) = match opname(name) {
        "ocl" => return opencl::find_standard(name),
        "SpecConstant" => ("T:wT", With(spec_constant)),
        "GenericCastToPtrExplicit" => ("p:p*", With(memory::explicit_cast)),
        "GenericCastToPtr" | "PtrCastToGeneric" => ("p:p*", With(|b, c| Ok(b.push(Op::SpaceCast, c.ty, &[c[0]])))),
        "GenericPtrMemSemantics" => ("w:p", With(opencl::memory_of)),
        "Any" => ("n:I", With(|b, c| Ok(test_lanes(b, c, S::Any, S::BitwiseOr)))),
        "All" => ("n:I", With(|b, c| Ok(test_lanes(b, c, S::All, S::BitwiseAnd)))),
        "GroupAsyncCopy" => ("h:wppnnh", With(opencl::raw_async_copy)),
        "GroupWaitEvents" => ("v:wwp", With(opencl::raw_wait)),
        converts if converts.contains("Convert") && !converts.contains("Ptr") => ("t:T", With(opencl::raw_convert)),
        _ if atomic_action(name).is_some() => ("?:pww*", With(atomic)),
        _ if grammar(name).is_some() => ("?:*", With(plain)),
        _ => ("t:*", Input(builtin_by_name(name)?)),
    };
    Some(Intrinsic { signature, how })
}

/// No runtime resolves such a name, so it must not become an import.
pub const UNKNOWN: Intrinsic = Intrinsic {
    signature: "?:*",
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
    let (id, default) = (call.constant(b, 0)? as u32, call.constant(b, 1)?);
    // Constants may share an id, and then take the same bytes from the host.
    let known = &mut b.cx.spec_constants;
    if known.iter().any(|own| own.id == id && own.scalar.size() != scalar.size()) {
        return Err(fault!("specialisation constant {id} already has a type of another size"));
    }
    let index = known.iter().position(|own| (own.id, own.scalar, own.default) == (id, scalar, default));
    let index = index.unwrap_or_else(|| {
        known.push(SpecConstant { id, name, scalar, default });
        known.len() - 1
    });
    Ok(b.cx.constants.intern(call.ty, Constant::Specialised(index as u32)))
}

fn atomic(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let action = atomic_action(call.name).unwrap_or(Action::Load);
    let scope = b.number(call[1]).and_then(|scope| Scope::from_u32(scope as u32)).filter(|&scope| scope as u32 <= 4);
    let orders = M::ACQUIRE | M::RELEASE | M::ACQUIRE_RELEASE | M::SEQUENTIALLY_CONSISTENT;
    let ordering = match b.number(call[2]).map(|bits| M::from_bits_truncate(bits as u32) & orders) {
        Some(M::RELAXED) => Ordering::Relaxed,
        Some(M::ACQUIRE) => Ordering::Acquire,
        Some(M::RELEASE) => Ordering::Release,
        Some(M::ACQUIRE_RELEASE) => Ordering::AcquireRelease,
        _ => Ordering::Sequential,
    };
    let is_flag = opname(call.name).starts_with("AtomicFlag");
    let values = match (action, &call.arguments[3..]) {
        (Action::CompareExchange, &[_, new, expected]) => vec![expected, new],
        _ if is_flag => vec![b.word((action != Action::Store).into())],
        (Action::Update(_), []) => vec![b.int(call.ty, 1)],
        (_, values) => values.to_vec(),
    };
    let access = Access::atomic(action, 4, ordering, scope.unwrap_or(Scope::CrossDevice));
    let old = opencl::atomic_access(b, access, call[0], call.ty, &values)?;
    Ok(if is_flag && action != Action::Store { b.ne(old, 0) } else { old })
}

fn test_lanes(b: &mut Builder, call: &Call, whole: S, pairwise: S) -> Value {
    let holds = hlsl::test_lanes(b, call[0], whole, pairwise);
    b.zext(holds, call.ty)
}

/// Passes each argument as an id or as a literal, as the grammar has it.
fn plain(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let row = grammar(call.name).ok_or_else(|| fault!("`{}` names no instruction", call.name))?;
    let kinds = row.operands.iter().map(|operand| operand.kind);
    let mut kinds = kinds.filter(|kind| !matches!(kind, OperandKind::IdResultType | OperandKind::IdResult));
    let mut operands = Vec::new();
    for (index, &argument) in call.arguments.iter().enumerate() {
        operands.push(match kinds.next() {
            None | Some(OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics) => argument,
            Some(_) => call.constant(b, index).map(|word| b.literal(word as u32))?,
        });
    }
    let on_handles = call.arguments.iter().any(|&argument| !b.ty(argument).is_number());
    let yields = row.operands.first().is_some_and(|first| first.kind == OperandKind::IdResultType);
    if yields == call.ty.is_void() {
        return Err(fault!("this call does not fit `Op{}`", row.opname));
    } else if on_handles && !b.cx.platform.is_opencl() {
        return Err(
            fault!("in a shader, `{}` takes only numbers", call.name).help("use the `llvm.spv.resource` intrinsics")
        );
    }
    b.cx.unchecked_call.get_or_insert(b.at);
    // C has no vectors of booleans, so its declarations of tests yield integers.
    let is_test = matches!(
        Family::of(row.opcode),
        Family::FloatTest | Family::FloatComparison | Family::IntegerComparison | Family::Logical
    );
    if is_test && row.opcode != S::Select && call.ty.is_int() {
        let holds = b.push(Op::Raw(row.opcode), call.ty.of(Type::BOOL), &operands);
        return Ok(opencl::truth(b, holds, call.ty));
    }
    Ok(b.push(Op::Raw(row.opcode), call.ty, &operands))
}
