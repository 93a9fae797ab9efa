//! What naga accepts and gets wrong, where the cure would cost a Vulkan shader too much.
//!
//! For `wgpu` each is an error. For Vulkan the module gets an `OpNoLine` among its types, which means nothing to a
//! driver, and which naga refuses.

use spirv::{Decoration, ImageOperands, Op as S, Scope};

use crate::diagnostic::Position;
use crate::ir::{Context, Family, Function, Inst, Op, Unit, Value, mask};

/// What the first misread thing is, and where.
pub fn find(cx: &Context, unit: &Unit) -> Option<(&'static str, Position)> {
    let in_variable = unit.variables(cx).into_iter().map(|root| &cx[root]).find_map(|root| {
        let what = match root.decoration(Decoration::Component) {
            Some(1..) => "an input or output that starts within a location",
            _ if root.is_arrayed() && root.data.is_some() => "an array of buffers",
            _ => return None,
        };
        Some((what, root.at))
    });
    let f = &unit.function;
    let may_be_misread = |inst: &Inst| {
        let family = inst.op.family();
        matches!(family, Family::Atomic | Family::ControlBarrier) || family.yields_texel() || is_exact_sum(inst)
    };
    let insts = if f.has_had(may_be_misread) { f.live_insts() } else { Vec::new() };
    in_variable.or_else(|| insts.into_iter().find_map(|value| Some((in_instruction(cx, f, value)?, f[value].at))))
}

fn is_exact_sum(inst: &Inst) -> bool {
    matches!(inst.op, Op::Spirv(S::FAdd | S::FSub)) && !inst.fast_math.reassociates
}

/// Which operand of a sum is an earlier sum that this one takes a term from again, as in `(x + big) - big`.
///
/// Code does that to round, or to find a rounding error. Naga drops `NoContraction`, so a driver may cancel the term.
pub fn cancelled_operand(cx: &Context, f: &Function, sum: Value) -> Option<usize> {
    let &[x, y] = Some(f.operands(sum)).filter(|_| is_exact_sum(&f[sum]))? else { return None };
    let magnitude = |constant: Value| Some(cx.constants.number(constant)? & mask(f[sum].ty.bits() - 1));
    let cancels = |inner: Value, term: Value| {
        let is_same =
            |&earlier: &Value| earlier == term || magnitude(term).is_some_and(|bits| magnitude(earlier) == Some(bits));
        !inner.is_constant() && is_exact_sum(&f[inner]) && f.operands(inner).iter().any(is_same)
    };
    [cancels(x, y), cancels(y, x)].iter().position(|&cancels| cancels)
}

fn in_instruction(cx: &Context, f: &Function, value: Value) -> Option<&'static str> {
    if cancelled_operand(cx, f, value).is_some() {
        return Some("a sum that depends on its rounding");
    }
    let operands = f.operands(value);
    let number = |place: usize| cx.constants.number(*operands.get(place)?);
    let mask_place = operands.iter().position(|&operand| cx.constants.literal_word(operand).is_some());
    let given = ImageOperands::from_bits_truncate(mask_place.and_then(number).unwrap_or(0) as u32);
    let has_level = given.contains(ImageOperands::GRAD) || mask_place.is_some_and(|place| number(place + 1) != Some(0));
    match f[value].op.opcode()? {
        S::AtomicSMin | S::AtomicSMax => Some("a signed atomic minimum or maximum"),
        S::ControlBarrier if number(0) != Some(Scope::Workgroup as u64) => Some("a subgroup's barrier"),
        S::ImageSampleDrefExplicitLod | S::ImageSampleProjDrefExplicitLod if has_level => {
            Some("a comparing sample at any level but the first")
        }
        S::ImageFetch | S::ImageRead if given.contains(ImageOperands::CONST_OFFSET) => Some("a fetch with an offset"),
        _ => None,
    }
}
