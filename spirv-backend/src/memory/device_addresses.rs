//! Afterwards no comparison or difference of pointers takes one into device memory for a single word.
//!
//! Device memory has no range among the 32-bit addresses, as it does not fit there. So such a pointer cannot lie in
//! memory, but while it is a value its true address is at hand.

use rustc_hash::FxHashSet;
use spirv::Op as S;

use super::origins::Origins;
use super::place::displace;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Cfg, Op, Rewrite, RootId, Type, Value};
use crate::optimise;
use crate::split::limbs;

/// The bits of an address that a test of its alignment looks at.
const ALIGNMENT_MASK: u64 = 4095;

pub fn widen(b: &mut Builder) -> Fallible {
    let Some(device) = b.cx.device.filter(|_| b.cx.has_narrow_pointers()) else { return Ok(()) };
    optimise::remove_dead_values(b.f);
    let order = Cfg::of(b.f).order;
    let origins = Origins::flow(b, &order);
    let is_far = |&word: &Value| b.as_address(word).is_some_and(|it| origins.all_roots(b, it.base).contains(&device));
    let far: FxHashSet<_> = b.f.insts_in(&order).into_iter().filter(is_far).collect();
    if far.is_empty() {
        return Ok(());
    }
    let refusal = |at| {
        let fault = fault!("a reference into device memory cannot be kept in memory, nor taken for a number");
        fault.help("keep its device address or an index instead").at(at)
    };
    if let Some(&block) = order.iter().find(|&&block| b.f[block].exit.values().any(|value| far.contains(&value))) {
        return Err(refusal(b.f[block].exit.at));
    }
    b.rewrite(&mut |b, value| {
        let are_addresses = |x, y| b.as_address(x).and(b.as_address(y)).is_some();
        Ok(Rewrite::Replace(match (b.f[value].op, b.f.operands(value)) {
            (_, operands) if !operands.iter().any(|operand| far.contains(operand)) => return Ok(Rewrite::Keep),
            (op @ Op::Spirv(opcode), &[x, y]) if op.compares_integers() => {
                let [x, y] = [x, y].map(|word| words_of(b, device, word));
                limbs::compare(b, opcode, &x, &y, 96).unwrap_or(value)
            }
            (Op::Spirv(S::ISub), &[x, y]) if are_addresses(x, y) => {
                let [x, y] = [x, y].map(|word| words_of(b, device, word)[0]);
                b.sub(x, y)
            }
            (Op::Spirv(S::BitwiseAnd), &[x, mask]) if b.number(mask).is_some_and(|mask| mask <= ALIGNMENT_MASK) => {
                let low = words_of(b, device, x)[0];
                b.and(low, mask)
            }
            _ => return Err(refusal(b.f[value].at)),
        }))
    })
}

/// The low and the high word of an address, and a third that tells device memory from the rest.
fn words_of(b: &mut Builder, device: RootId, word: Value) -> [Value; 3] {
    let zero = b.word(0);
    let Some(pointer) = b.as_address(word) else { return [word, zero, zero] };
    let device = b.base(device);
    let is_far = b.eq(pointer.base, device);
    let coordinate = b.push(Op::Coordinate, Type::I32.with_lanes(3), &[pointer.base]);
    let [low, high] = displace(b, coordinate, pointer.offset);
    [b.select(is_far, low, word), b.select(is_far, high, zero), b.zext(is_far, Type::I32)]
}
