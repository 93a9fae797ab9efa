//! Memory lowering, in the passes that `pipeline` lists.
//!
//! Afterwards every access is a SPIR-V load, store or atomic through a typed pointer, and image operations have their
//! descriptors. In a shader no pointer or handle is a value any more, and each root has one representation.

pub mod addresses;
mod atomics;
pub mod bind;
mod decorations;
pub mod device_addresses;
mod images;
pub mod kernel;
mod layout;
mod leaves;
mod linear;
pub mod lower;
pub mod matrices;
pub mod ordering;
mod origins;
mod path;
mod place;
pub mod printing;
pub mod push_constants;
pub mod resolve;
pub mod sampling_offsets;
pub mod shape;
mod texels;
mod variables;
mod words;

use crate::diagnostic::Fallible;
use crate::ir::{Builder, Op, Rewrite, Type};

/// A base that is a run-time value has the number of its root in these low bits, and a descriptor's index above them.
pub const TAG_BITS: u32 = 12;

/// What is left of offsets and bases, because it is compared, merged or stored, becomes plain arithmetic.
pub fn lower_pointers(b: &mut Builder) -> Fallible {
    let is_due =
        |op| matches!(op, Op::Offset | Op::Element | Op::Texel | Op::NonUniform | Op::HighWord | Op::BaseOfHighWord);
    if !b.f.has_had(|inst| is_due(inst.op)) {
        return Ok(());
    }
    crate::optimise::remove_dead_values(b.f);
    b.rewrite(&mut |b, value| {
        Ok(Rewrite::Replace(match (b.f[value].op, b.f.operands(value)) {
            (Op::Offset, &[offset, index, stride]) => {
                let step = b.mul(index, stride);
                b.add(offset, step)
            }
            (Op::Element, &[root, index]) => {
                let raised = b.shl(index, TAG_BITS);
                b.or(raised, root)
            }
            (op @ (Op::HighWord | Op::BaseOfHighWord), &[base, offset]) => {
                let borrow = b.lshr(offset, Type::I32.bits() - 1);
                if op == Op::HighWord { b.sub(base, borrow) } else { b.add(base, borrow) }
            }
            (Op::Texel | Op::NonUniform, operands) => operands[0],
            _ => return Ok(Rewrite::Keep),
        }))
    })
}
