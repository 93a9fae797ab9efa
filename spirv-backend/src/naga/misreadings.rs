//! What naga accepts and gets wrong, where the cure would cost a Vulkan shader too much.
//!
//! For `wgpu` each is an error. For Vulkan the module gets an `OpNoLine` among its types, which means nothing to a
//! driver, and which naga refuses.

use spirv::{Decoration, ImageOperands, Op as S, Scope};

use crate::diagnostic::Position;
use crate::ir::{Context, Family, Function, Unit, Value};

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
    let may_be_misread =
        |family: Family| matches!(family, Family::Atomic | Family::ControlBarrier) || family.yields_texel();
    let insts = if f.has_had(|inst| may_be_misread(inst.op.family())) { f.live_insts() } else { Vec::new() };
    in_variable.or_else(|| insts.into_iter().find_map(|value| Some((in_instruction(cx, f, value)?, f[value].at))))
}

fn in_instruction(cx: &Context, f: &Function, value: Value) -> Option<&'static str> {
    let operands = f.operands(value);
    let number = |place: usize| cx.constants.number(*operands.get(place)?);
    let mask_place = operands.iter().position(|&operand| cx.constants.literal_word(operand).is_some());
    let mask = ImageOperands::from_bits_truncate(mask_place.and_then(number).unwrap_or(0) as u32);
    let has_level = mask.contains(ImageOperands::GRAD) || mask_place.is_some_and(|place| number(place + 1) != Some(0));
    match f[value].op.opcode()? {
        S::AtomicSMin | S::AtomicSMax => Some("a signed atomic minimum or maximum"),
        S::ControlBarrier if number(0) != Some(Scope::Workgroup as u64) => Some("a subgroup's barrier"),
        S::ImageSampleDrefExplicitLod | S::ImageSampleProjDrefExplicitLod if has_level => {
            Some("a comparing sample at any level but the first")
        }
        S::ImageFetch | S::ImageRead if mask.contains(ImageOperands::CONST_OFFSET) => Some("a fetch with an offset"),
        _ => None,
    }
}
