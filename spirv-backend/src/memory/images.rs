//! Gives an image operation its descriptors, which are loaded afresh at each use.

use spirv::{ImageOperands, Op as S};

use super::lower::{Place, Places};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Compound, Constant, Family, ImageType, Type, Value};

/// Vulkan wants the texels of a signed image to have a signed type.
pub fn texel_type(b: &mut Builder, image: &ImageType, ty: Type) -> Type {
    if image.signed && ty.is_int() { b.cx.types.intern(Compound::Signed(ty)) } else { ty }
}

fn descriptor(b: &mut Builder, place: Place) -> Value {
    let ty = b.cx[place.root].ty;
    let pointer = place.pointer(b, &[], ty);
    let loaded = place.load(b, pointer, ty, false);
    b.f[loaded].non_uniform = place.non_uniform;
    loaded
}

/// The image alone, or combined with the sampler if there is one.
fn source(b: &mut Builder, image: Place, ty: &ImageType, sampler: Option<Place>) -> Fallible<Value> {
    let (mut source, mut non_uniform) = (descriptor(b, image), image.non_uniform);
    match sampler {
        Some(sampler) if ty.combined && sampler.root == image.root => return Ok(source),
        Some(sampler) if b.cx.types.image(b.cx[sampler.root].ty).is_some() => {
            return Err(fault!("the sampler of a combined image applies only to that image"));
        }
        _ => {}
    }
    if let (Some((_, types, numbers)), true) = (b.cx.types.target(b.ty(source)), ty.combined) {
        let alone = Compound::Target { name: "spirv.Image".into(), types: types.to_vec(), numbers: numbers.to_vec() };
        let alone = b.cx.types.intern(alone);
        source = b.spirv(S::Image, alone, &[source]);
        b.f[source].non_uniform = non_uniform;
    }
    if let Some(sampler) = sampler {
        let (combined, loaded) = (b.cx.types.intern(Compound::SampledImage(b.ty(source))), descriptor(b, sampler));
        source = b.spirv(S::SampledImage, combined, &[source, loaded]);
        non_uniform |= sampler.non_uniform;
        b.f[source].non_uniform = non_uniform;
    }
    Ok(source)
}

pub fn image_type(b: &Builder, place: Place) -> Fallible<ImageType> {
    b.cx.types.image(b.cx[place.root].ty).ok_or_else(|| fault!("`{}` is not an image", b.cx[place.root].name))
}

/// The operands are those of [`Op::Image`](crate::ir::Op::Image).
pub fn operation(b: &mut Builder, places: &Places, opcode: S, ty: Type, operands: &[Value]) -> Fallible<Value> {
    let place = places.of(b, operands[0])?;
    let image = image_type(b, place)?;
    let sampler = if b.cx.constants.is_undef(operands[1]) { None } else { Some(places.of(b, operands[1])?) };
    let mut lowered = vec![source(b, place, &image, sampler)?];
    lowered.extend(&operands[2..]);
    settle_offset(b, opcode, &mut lowered)?;
    if opcode == S::ImageGather && !is_constant(b, lowered[2]) {
        return Err(fault!("the component to gather must be a constant"));
    } else if opcode == S::ImageWrite {
        let texel = texel_type(b, &image, b.ty(lowered[2]));
        lowered[2] = b.bitcast(lowered[2], texel);
    }
    let delivered = if Family::of(opcode).yields_texel() { texel_type(b, &image, ty) } else { ty };
    let result = b.spirv(opcode, delivered, &lowered);
    Ok(b.bitcast(result, ty))
}

fn is_constant(b: &Builder, value: Value) -> bool {
    value.is_constant() && !matches!(b.cx.constants.get(value), Some(Constant::Root(_)))
}

/// Only now is it known whether an offset is zero, constant or neither.
fn settle_offset(b: &mut Builder, opcode: S, operands: &mut Vec<Value>) -> Fallible {
    let is_literal = |&operand: &Value| matches!(b.cx.constants.get(operand), Some(Constant::Literal(_)));
    let Some(at) = operands.iter().position(is_literal) else { return Ok(()) };
    let mut mask = ImageOperands::from_bits_truncate(b.number(operands[at]).unwrap_or(0) as u32);
    if mask.contains(ImageOperands::OFFSET) {
        let position = operands.len() - 1 - usize::from(mask.contains(ImageOperands::MIN_LOD));
        if b.number(operands[position]) == Some(0) || b.cx.constants.is_undef(operands[position]) {
            operands.remove(position);
            mask ^= ImageOperands::OFFSET;
        } else if is_constant(b, operands[position]) {
            mask ^= ImageOperands::OFFSET | ImageOperands::CONST_OFFSET;
        } else if !matches!(opcode, S::ImageGather | S::ImageDrefGather) {
            return Err(fault!("Vulkan samples only with a constant offset").help("add the offset to the coordinate"));
        }
    }
    operands[at] = b.literal(mask.bits());
    operands.truncate(if mask.is_empty() { at } else { operands.len() });
    Ok(())
}
