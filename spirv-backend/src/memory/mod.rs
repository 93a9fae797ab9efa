//! Memory lowering.
//!
//! Afterwards every access is a SPIR-V load, store or atomic through a typed pointer, and image operations have their
//! descriptors. In a shader no pointer or handle is a value any more, and each root has one representation.

mod atomics;
mod bind;
mod images;
mod kernel;
mod layout;
mod linear;
mod lower;
mod path;
mod resolve;
mod shadow;
mod shape;
mod texels;
mod words;

use spirv::Op as S;

use crate::Options;
use crate::diagnostic::Fallible;
use crate::ir::{Builder, Context, Module, Op, Rewrite, Unit};
use crate::reflection::Stage;

/// A base that is a run-time value has the number of its root in these low bits, and a descriptor's index above them.
pub const TAG_BITS: u32 = 12;

pub fn lower(module: &Module, cx: &mut Context, units: &mut [Unit], options: &Options) -> Fallible {
    let each = |cx: &mut Context, units: &mut [Unit], pass: fn(&mut Builder) -> Fallible| {
        units.iter_mut().try_for_each(|unit| {
            cx.has_helpers = unit.entry_point().is_some_and(|entry| entry.stage == Stage::Fragment);
            pass(&mut Builder::new(cx, &mut unit.function))
        })
    };
    if cx.platform.has_physical_pointers() {
        each(cx, units, kernel::lower)?;
    } else {
        bind::bind(cx, units)?;
        crate::reflect::name_members(module, cx);
        each(cx, units, resolve::resolve)?;
        shape::choose_representations(cx, units, options)?;
        each(cx, units, lower::lower)?;
    }
    each(cx, units, lower_addresses)
}

/// What is left of offsets and bases, because it is compared, merged or stored, becomes plain arithmetic.
fn lower_addresses(b: &mut Builder) -> Fallible {
    if !b.f.has_had(|inst| {
        matches!(inst.op, Op::Offset | Op::Element | Op::Texel | Op::NonUniform | Op::HighWord | Op::BaseOfHighWord)
    }) {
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
                b.binary(S::BitwiseOr, raised, root)
            }
            (op @ (Op::HighWord | Op::BaseOfHighWord), &[base, offset]) => {
                let borrow = b.lshr(offset, 31);
                b.binary(if op == Op::HighWord { S::ISub } else { S::IAdd }, base, borrow)
            }
            (Op::Texel | Op::NonUniform, operands) => operands[0],
            _ => return Ok(Rewrite::Keep),
        }))
    })
}
