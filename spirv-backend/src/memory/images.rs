//! Gives an image operation its descriptors, which are loaded afresh at each use.

use spirv::Op as S;

use super::place::Place;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Compound, ImageType, Op, Type, Value};

/// Vulkan wants the texels of a signed image to have a signed type.
pub fn texel_type(b: &mut Builder, image: &ImageType, ty: Type) -> Type {
    if image.signed && ty.is_int() { b.cx.types.signed(ty) } else { ty }
}

/// The image alone, or combined with the sampler if there is one.
fn source(b: &mut Builder, image: Place, ty: &ImageType, sampler: Option<Place>) -> Fallible<Value> {
    let mut source = image.descriptor(b);
    let mut non_uniform = image.non_uniform;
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
        let combined = b.cx.types.intern(Compound::SampledImage(b.ty(source)));
        let loaded = sampler.descriptor(b);
        source = b.spirv(S::SampledImage, combined, &[source, loaded]);
        non_uniform |= sampler.non_uniform;
        b.f[source].non_uniform = non_uniform;
    }
    Ok(source)
}

pub fn image_type(b: &Builder, place: Place) -> Fallible<ImageType> {
    b.cx.types.image(b.cx[place.root].ty).ok_or_else(|| fault!("`{}` is not an image", b.cx[place.root].name))
}

/// Vulkan takes the nearest layer, and naga would round down.
fn with_whole_layer(b: &mut Builder, coordinate: Value, axes: u32) -> Value {
    let mut lanes = b.lanes(coordinate);
    let Some(layer) = lanes.get_mut(axes as usize).filter(|layer| b.ty(**layer).is_float()) else { return coordinate };
    if !matches!(b.f.op(*layer), Some(Op::Spirv(S::ConvertSToF | S::ConvertUToF))) && b.number(*layer) != Some(0) {
        *layer = b.push(Op::Glsl(spirv::GlslStd450Op::RoundEven), b.ty(*layer), &[*layer]);
    }
    b.gather(&lanes)
}

/// The `operands` are those that follow the image in SPIR-V's instruction.
pub fn operation(
    b: &mut Builder,
    op: Op,
    ty: Type,
    place: Place,
    sampler: Option<Place>,
    operands: &[Value],
) -> Fallible<Value> {
    let image = image_type(b, place)?;
    let mut lowered = vec![source(b, place, &image, sampler)?];
    lowered.extend(operands);
    if let (true, Some(coordinate)) = (image.arrayed && sampler.is_some(), lowered.get_mut(1)) {
        *coordinate = with_whole_layer(b, *coordinate, image.axes());
    }
    match (op.opcode(), &mut lowered[..]) {
        (Some(S::ImageGather | S::ImageSparseGather), [_, _, component, ..]) if !component.is_constant() => {
            return Err(fault!("the component to gather must be a constant"));
        }
        (Some(S::ImageWrite), [_, _, texel, ..]) => {
            let signed = texel_type(b, &image, b.ty(*texel));
            *texel = b.bitcast(*texel, signed);
        }
        _ => {}
    }
    if let Some(&[code, texel]) = b.cx.types.fields(ty) {
        // A sparse read yields a residency code too.
        let fields = vec![code, texel_type(b, &image, texel)];
        let delivered = b.cx.types.record(fields);
        let result = b.push(op, delivered, &lowered);
        let [code, signed] = [0, 1].map(|member| b.extract(result, member));
        let members = [code, b.bitcast(signed, texel)];
        return Ok(b.construct(ty, &members));
    }
    let delivered = if op.family().yields_texel() { texel_type(b, &image, ty) } else { ty };
    let result = b.push(op, delivered, &lowered);
    Ok(b.bitcast(result, ty))
}
