//! OpenCL's images and samplers.

use spirv::{Dim, ImageOperands, Op as S};

use crate::diagnostic::{Fallible, fault};
use crate::intrinsics::How::With;
use crate::intrinsics::Pattern::*;
use crate::intrinsics::{Call, Intrinsic, Row, look_up, row};
use crate::ir::{Builder, Compound, ImageType, Type, Value};

const TABLE: &[Row] = &[
    row("read_imagef", &[Handle, Anything, More], AnyFloat, With(read)),
    row("read_imageh", &[Handle, Anything, More], AnyFloat, With(read)),
    row("read_imagei", &[Handle, Anything, More], AnyInt, With(read)),
    row("read_imageui", &[Handle, Anything, More], AnyInt, With(read)),
    row("write_imagef", &[Handle, AnyInt, AnyNumber, More], Void, With(write)),
    row("write_imageh", &[Handle, AnyInt, AnyNumber, More], Void, With(write)),
    row("write_imagei", &[Handle, AnyInt, AnyNumber, More], Void, With(write)),
    row("write_imageui", &[Handle, AnyInt, AnyNumber, More], Void, With(write)),
    row("get_image_width", &[Handle], ScalarInt, With(|b, c| extent(b, c, |_| 0))),
    row("get_image_height", &[Handle], ScalarInt, With(|b, c| extent(b, c, |_| 1))),
    row("get_image_depth", &[Handle], ScalarInt, With(|b, c| extent(b, c, |_| 2))),
    row("get_image_array_size", &[Handle], ScalarInt, With(|b, c| extent(b, c, ImageType::axes))),
    row("get_image_dim", &[Handle], AnyInt, With(|b, c| size(b, c).map(|size| b.resize(size, c.ty)))),
    row("get_image_channel_data_type", &[Handle], Word, With(|b, c| query(b, c, S::ImageQueryFormat, CLK_SNORM_INT8))),
    row("get_image_channel_order", &[Handle], Word, With(|b, c| query(b, c, S::ImageQueryOrder, CLK_R))),
    row("get_image_num_mip_levels", &[Handle], Word, With(|b, c| query(b, c, S::ImageQueryLevels, 0))),
    row("get_image_num_samples", &[Handle], Word, With(|b, c| query(b, c, S::ImageQuerySamples, 0))),
    row("__translate_sampler_initializer", &[Word], Handle, With(sampler)),
];

/// Where OpenCL's numbering starts of what SPIR-V counts from zero.
const CLK_R: u32 = 0x10b0;
const CLK_SNORM_INT8: u32 = 0x10d0;

pub fn find(name: &str) -> Option<Intrinsic> {
    look_up(TABLE, name)
}

fn image_of(b: &Builder, call: &Call) -> Fallible<ImageType> {
    b.cx.types.image(b.ty(call[0])).ok_or_else(|| fault!("`{}` takes an image", call.name))
}

/// OpenCL C pads a coordinate of three components to four.
fn coordinate(b: &mut Builder, image: &ImageType, given: Value) -> Fallible<Value> {
    if !b.ty(given).is_number() {
        return Err(fault!("an image's coordinate is a number or a vector of them"));
    }
    Ok(b.resize(given, Type::I32.times([1, 2, 4][image.texel_coordinates() as usize - 1])))
}

/// Adds the operands that a mask announces. From SPIR-V 1.4 the mask also says whether integers are signed.
fn announce(b: &mut Builder, call: &Call, operands: &mut Vec<Value>, mut mask: ImageOperands, values: &[Value]) {
    if call.name.ends_with('i') && b.cx.platform.has_spirv(4) {
        mask |= if call.name.ends_with("ui") { ImageOperands::ZERO_EXTEND } else { ImageOperands::SIGN_EXTEND };
    }
    if !mask.is_empty() {
        operands.push(b.literal(mask.bits()));
        operands.extend(values);
    }
}

/// What follows a sample's coordinate: nothing, a level, or two gradients, which OpenCL C pads as it does coordinates.
fn level_of_detail(b: &mut Builder, image: &ImageType, given: &[Value]) -> Fallible<(ImageOperands, Vec<Value>)> {
    let are_floats = given.iter().all(|&value| b.ty(value).element() == Type::F32);
    match *given {
        [] => Ok((ImageOperands::LOD, vec![b.zero(Type::F32)])),
        [level] if b.ty(level) == Type::F32 => Ok((ImageOperands::LOD, vec![level])),
        [x, y] if are_floats => {
            Ok((ImageOperands::GRAD, [x, y].map(|slope| b.resize(slope, Type::F32.times(image.axes()))).into()))
        }
        _ => Err(fault!("a sample takes a `float` level or two gradients after its coordinate")),
    }
}

fn read(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let image = image_of(b, call)?;
    let (opcode, source, given, mask, values) = match call.arguments[1..] {
        [sampler, given, ref rest @ ..] if b.cx.types.is_handle(b.ty(sampler)) => {
            let combined = b.cx.types.intern(Compound::SampledImage(b.ty(call[0])));
            let (mask, values) = level_of_detail(b, &image, rest)?;
            (S::ImageSampleExplicitLod, b.spirv(S::SampledImage, combined, &[call[0], sampler]), given, mask, values)
        }
        [given, sample] => (S::ImageRead, call[0], given, ImageOperands::SAMPLE, vec![sample]),
        _ => (S::ImageRead, call[0], call[1], ImageOperands::NONE, Vec::new()),
    };
    let mut operands = vec![source, coordinate(b, &image, given)?];
    announce(b, call, &mut operands, mask, &values);
    // A depth image yields a scalar, which sampling delivers as the first of four.
    let texel = b.spirv(opcode, if opcode == S::ImageRead { call.ty } else { call.ty.with_lanes(4) }, &operands);
    Ok(b.resize(texel, call.ty))
}

fn write(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if call.arguments.len() > 3 {
        // Khronos' validator takes a level here only with an extension of AMD's for Vulkan.
        return Err(fault!("there is no support for writing to a mipmap level"));
    }
    let image = image_of(b, call)?;
    let mut operands = vec![call[0], coordinate(b, &image, call[1])?, call[2]];
    announce(b, call, &mut operands, ImageOperands::NONE, &[]);
    Ok(b.spirv(S::ImageWrite, Type::VOID, &operands))
}

fn size(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let image = image_of(b, call)?;
    let level = b.word(0);
    let ty = Type::I32.times(image.extents());
    let has_levels = image.dim != Dim::DimBuffer && !image.multisampled;
    Ok(if has_levels {
        b.spirv(S::ImageQuerySizeLod, ty, &[call[0], level])
    } else {
        b.spirv(S::ImageQuerySize, ty, &[call[0]])
    })
}

fn extent(b: &mut Builder, call: &Call, axis: fn(&ImageType) -> u32) -> Fallible<Value> {
    let size = size(b, call)?;
    let axis = axis(&image_of(b, call)?);
    let extent = b
        .lanes(size)
        .get(axis as usize)
        .copied()
        .ok_or_else(|| fault!("`{}` does not apply to this image", call.name))?;
    Ok(b.zext(extent, call.ty))
}

fn query(b: &mut Builder, call: &Call, opcode: S, first: u32) -> Fallible<Value> {
    image_of(b, call)?;
    let answer = b.spirv(opcode, Type::I32, call.arguments);
    Ok(b.add(answer, first))
}

fn sampler(b: &mut Builder, call: &Call) -> Fallible<Value> {
    call.constant(b, 0).map(|bits| b.constant_sampler(call.ty, bits as u32))
}
