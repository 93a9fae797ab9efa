//! SPIR-V's atomic instructions, as the accesses that LLVM's own become.

use spirv::{MemorySemantics as M, Scope};

use super::opname;
use crate::diagnostic::Fallible;
use crate::intrinsics::{Call, opencl};
use crate::ir::{Access, Action, Atomic, Builder, Ordering, Value};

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

pub fn atomic_action(name: &str) -> Option<Action> {
    ATOMICS.iter().find(|row| opname(name).strip_prefix("Atomic") == Some(row.0)).map(|row| row.1)
}

pub fn atomic(b: &mut Builder, call: &Call) -> Fallible<Value> {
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
