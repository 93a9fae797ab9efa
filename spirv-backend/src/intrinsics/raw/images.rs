//! A shader's image instructions. The call has an image and a sampler where SPIR-V has one sampled image.

use spirv::{Dim, ImageOperands, Op as S};

use super::plain;
use crate::diagnostic::{Fallible, fault};
use crate::grammar::Instruction;
use crate::intrinsics::Call;
use crate::ir::{Access, Action, Builder, Family, ImageType, Op, Type, Value};

pub fn instruction(b: &mut Builder, call: &Call, row: &Instruction, image: &ImageType) -> Fallible<Value> {
    let opcode = row.code;
    let family = Family::of(opcode);
    let misfit = || fault!("this call does not fit `Op{}`", row.name);
    let mut arguments = call.arguments.to_vec();
    let residency = arguments.pop_if(|last| row.name.starts_with("ImageSparse") && b.ty(*last).is_pointer());
    let sampler = match arguments.get(1).filter(|&&second| b.cx.types.is_handle(b.ty(second))) {
        _ if !family.takes_sampler() => b.undef(Type::I32),
        Some(_) => arguments.remove(1),
        None if image.combined => call[0],
        None => return Err(misfit().help("pass a sampler after the image")),
    };
    let is_known =
        family.yields_texel() || matches!(family, Family::TexelWrite | Family::LevelQuery | Family::ImageQuery);
    if !is_known || !image.channel.is_number() || arguments[1..].iter().any(|&argument| !b.ty(argument).is_number()) {
        return Err(misfit());
    }
    let mut operands = plain::operands(b, call, row, &arguments)?;
    operands.pop_if(|mask| b.cx.constants.literal_word(*mask) == Some(0));
    match (opcode, &mut operands[..]) {
        (S::ImageWrite, [_, _, texel, ..]) => {
            let whole = b.resize(*texel, Type::I32.with_lanes(4));
            *texel = b.convert_channels(whole, image.delivered_channel(), image.signed)?;
        }
        (S::ImageRead, [_, coordinate, ..]) if image.dim == Dim::DimSubpassData => {
            *coordinate = b.zero(Type::I32.with_lanes(2))
        }
        (S::ImageFetch, [_, _]) if image.dim != Dim::DimBuffer => {
            operands.extend([b.literal(ImageOperands::LOD.bits()), b.word(0)])
        }
        _ => {}
    }
    operands.insert(1, sampler);
    let op = Op::Image(opcode, b.ty(call[0]));
    if !family.yields_texel() {
        return Ok(b.push(op, call.ty, &operands));
    }
    let is_comparison = row.name.contains("Dref") && family != Family::Gather;
    let delivered = image.delivered_channel().times(if is_comparison { 1 } else { 4 });
    let texel = match residency {
        Some(pointer) => {
            let record = b.cx.types.record(vec![Type::I32, delivered]);
            let result = b.push(op, record, &operands);
            let code = b.extract(result, 0);
            b.push(Op::Access(Access::new(Action::Store, 4)), Type::VOID, &[pointer, code]);
            b.extract(result, 1)
        }
        None => b.push(op, delivered, &operands),
    };
    let cut = b.resize(texel, call.ty);
    b.convert_channels(cut, call.ty, image.signed)
}
