//! The optional operands of image instructions: levels, gradients, offsets and samples.

use spirv::{Capability, Dim, ImageOperands as Mask, Op};

use super::images::Image;
use crate::validate::Verdict;
use crate::validate::module::Inst;
use crate::validate::pattern::*;

/// Checks the mask at a position, and the operands that follow it.
pub fn check(inst: Inst, image: &Image, mut position: usize) -> Verdict {
    let module = inst.module;
    let mask = Mask::from_bits_retain(inst.arg(position));
    let name = inst.grammar.name;
    let implicit = name.ends_with("ImplicitLod");
    let explicit = name.ends_with("ExplicitLod");
    let gathers = name.ends_with("Gather");
    let count = |among: Mask| (mask & among).bits().count_ones();
    ensure!(inst, mask.contains(Mask::SAMPLE) == image.multisampled, "Sample goes with a multisampled image");
    ensure!(inst, !explicit || count(Mask::LOD | Mask::GRAD) == 1, "an explicit level needs either Lod or Grad");
    ensure!(
        inst,
        count(Mask::CONST_OFFSET | Mask::OFFSET | Mask::CONST_OFFSETS | Mask::OFFSETS) <= 1,
        "one offset is enough"
    );

    let levels = image.has_levels() && !image.multisampled;
    let gathers_levels = gathers && module.has(Capability::ImageGatherBiasLodAMD);
    let transfers_levels =
        inst.op == Op::ImageFetch || module.has_any(&[Capability::ImageReadWriteLodAMD, Capability::ImageMipmap]);
    let flat = image.dim != Dim::DimCube;
    let offset = INTS.lanes(image.axes());
    let constant = |position| inst.operand(position).op.is_constant();
    for bit in (0..8).map(|bit| Mask::from_bits_retain(1 << bit)).filter(|&bit| mask.contains(bit)) {
        position += 1;
        let (applies, pattern) = match bit {
            Mask::BIAS => (levels && (implicit || gathers_levels), FLOAT32),
            Mask::LOD if explicit || gathers_levels => (levels, FLOAT32),
            Mask::LOD => (levels && !implicit && !gathers && transfers_levels, INT32),
            Mask::GRAD => (explicit, FLOAT32.lanes(image.axes())),
            Mask::CONST_OFFSET => (flat && constant(position), offset),
            Mask::OFFSET => (flat && (gathers || !module.is_vulkan()), offset),
            Mask::CONST_OFFSETS => (flat && gathers && constant(position), Pattern::Declared(Op::TypeArray)),
            Mask::SAMPLE => (true, INT32),
            _ => (levels && (implicit || mask.contains(Mask::GRAD)), FLOAT32),
        };
        ensure!(inst, applies, "%{} does not suit this instruction and image as {bit:?}", inst.arg(position));
        inst.expect_operand(position, pattern)?;
        if bit == Mask::GRAD {
            position += 1;
            inst.expect_operand(position, pattern)?;
        }
    }
    Ok(())
}
