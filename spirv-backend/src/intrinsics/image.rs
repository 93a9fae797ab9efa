//! Vulkan's images: sampling, gathering, fetching, storage and queries.

use spirv::{Dim, ImageOperands, Op as S};

use super::How::With;
use super::Pattern::*;
use super::{Call, Row, integer, row};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, ImageType, Op, Type, Value};
use Extra::{Bias, Component, Gradients, Level, LevelZero, MinimumLevel, Offset, Reference};

pub const TABLE: &[Row] = &[
    row(
        "sample",
        &[Handle, Handle, AnyFloat, AnyInt],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageSampleImplicitLod, &[Offset])),
    ),
    row(
        "sample.clamp",
        &[Handle, Handle, AnyFloat, AnyInt, AnyFloat],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageSampleImplicitLod, &[Offset, MinimumLevel])),
    ),
    row(
        "samplebias",
        &[Handle, Handle, AnyFloat, AnyFloat, AnyInt],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageSampleImplicitLod, &[Bias, Offset])),
    ),
    row(
        "samplebias.clamp",
        &[Handle, Handle, AnyFloat, AnyFloat, AnyInt, AnyFloat],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageSampleImplicitLod, &[Bias, Offset, MinimumLevel])),
    ),
    row(
        "samplelevel",
        &[Handle, Handle, AnyFloat, AnyFloat, AnyInt],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageSampleExplicitLod, &[Level, Offset])),
    ),
    row(
        "samplegrad",
        &[Handle, Handle, AnyFloat, AnyFloat, AnyFloat, AnyInt],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageSampleExplicitLod, &[Gradients, Offset])),
    ),
    row(
        "samplegrad.clamp",
        &[Handle, Handle, AnyFloat, AnyFloat, AnyFloat, AnyInt, AnyFloat],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageSampleExplicitLod, &[Gradients, Offset, MinimumLevel])),
    ),
    row(
        "samplecmp",
        &[Handle, Handle, AnyFloat, AnyFloat, AnyInt],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageSampleDrefImplicitLod, &[Reference, Offset])),
    ),
    row(
        "samplecmp.clamp",
        &[Handle, Handle, AnyFloat, AnyFloat, AnyInt, AnyFloat],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageSampleDrefImplicitLod, &[Reference, Offset, MinimumLevel])),
    ),
    row(
        "samplecmplevelzero",
        &[Handle, Handle, AnyFloat, AnyFloat, AnyInt],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageSampleDrefExplicitLod, &[Reference, LevelZero, Offset])),
    ),
    row(
        "gather",
        &[Handle, Handle, AnyFloat, Word, AnyInt],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageGather, &[Component, Offset])),
    ),
    row(
        "gather.cmp",
        &[Handle, Handle, AnyFloat, AnyFloat, AnyInt],
        AnyNumber,
        With(|b, c| sample(b, c, S::ImageDrefGather, &[Reference, Offset])),
    ),
    row("calculate.lod", &[Handle, Handle, AnyFloat], AnyFloat, With(|b, c| level_of_detail(b, c, 0))),
    row("calculate.lod.unclamped", &[Handle, Handle, AnyFloat], AnyFloat, With(|b, c| level_of_detail(b, c, 1))),
    row("load.level", &[Handle, AnyInt, Word, AnyInt], AnyNumber, With(load)),
    row("load.ms", &[Handle, AnyInt, Word, AnyInt], AnyNumber, With(load)),
    row("load.typedbuffer", &[Handle, AnyInt], AnyNumber, With(load)),
    row("store.typedbuffer", &[Handle, AnyInt, AnyNumber], Void, With(store)),
    row("getdimensions.x", &[Handle], AnyInt, With(size)),
    row("getdimensions.xy", &[Handle], AnyInt, With(size)),
    row("getdimensions.xyz", &[Handle], AnyInt, With(size)),
    row("getdimensions.levels.x", &[Handle, Word], AnyInt, With(|b, c| size_and_count(b, c, S::ImageQueryLevels))),
    row("getdimensions.levels.xy", &[Handle, Word], AnyInt, With(|b, c| size_and_count(b, c, S::ImageQueryLevels))),
    row("getdimensions.levels.xyz", &[Handle, Word], AnyInt, With(|b, c| size_and_count(b, c, S::ImageQueryLevels))),
    row("getdimensions.ms.xy", &[Handle], AnyInt, With(|b, c| size_and_count(b, c, S::ImageQuerySamples))),
    row("getdimensions.ms.xyz", &[Handle], AnyInt, With(|b, c| size_and_count(b, c, S::ImageQuerySamples))),
];

/// What follows the coordinate, in the order of both the arguments and SPIR-V's operands.
#[derive(Clone, Copy, PartialEq)]
enum Extra {
    Reference,
    Component,
    Bias,
    Level,
    LevelZero,
    Gradients,
    Offset,
    MinimumLevel,
}

/// The type of the call's image, if it passes the test.
fn image_of(b: &Builder, call: &Call, fits: impl Fn(&ImageType) -> bool) -> Fallible<ImageType> {
    let image =
        b.cx.types
            .image(b.ty(call[0]))
            .filter(|image| image.channel.is_number() && !b.cx.platform.is_opencl() && fits(image));
    image.ok_or_else(|| fault!("`{}` does not apply to `{}`", call.name, b.cx.types.show(b.ty(call[0]))))
}

/// The first `count` lanes, at 32 bits.
fn components(b: &mut Builder, x: Value, count: u32) -> Fallible<Value> {
    if b.ty(x).count() < count {
        return Err(fault!("this image needs {count} components here, not {}", b.ty(x).count()));
    }
    let cut = b.resize(x, Type::I32.times(count));
    Ok(if b.ty(x).is_float() { b.convert(S::FConvert, cut, Type::F32) } else { b.sext(cut, Type::I32) })
}

fn on_image(b: &mut Builder, call: &Call, opcode: S, ty: Type, operands: &[Value]) -> Value {
    let unsampled = b.undef(Type::I32);
    b.push(Op::Image(opcode, b.ty(call[0])), ty, &[&[call[0], unsampled], operands].concat())
}

impl Builder<'_> {
    /// Converts channels between the type that Vulkan delivers and the program's.
    pub(crate) fn convert_channels(&mut self, x: Value, channel: Type, signed: bool) -> Fallible<Value> {
        match self.ty(x) {
            from if from.is_float() && channel.is_float() => Ok(self.convert(S::FConvert, x, channel)),
            from if from.is_int() && channel.is_int() => Ok(integer::extend(self, x, channel, signed)),
            from => Err(fault!(
                "`{}` does not fit channels of `{}`",
                self.cx.types.show(from),
                self.cx.types.show(channel.element())
            )),
        }
    }
}

fn delivered(b: &mut Builder, call: &Call, image: &ImageType, texel: Value) -> Fallible<Value> {
    let cut = b.resize(texel, call.ty);
    b.convert_channels(cut, call.ty, image.signed)
}

fn check_sampler(b: &Builder, call: &Call) -> Fallible {
    match b.cx.types.target(b.ty(call[1])) {
        Some(("Sampler" | "SampledImage", ..)) => Ok(()),
        _ => Err(fault!("argument 2 of `{}` must be a sampler", call.name)),
    }
}

fn sample(b: &mut Builder, call: &Call, opcode: S, extras: &[Extra]) -> Fallible<Value> {
    let gathers = matches!(opcode, S::ImageGather | S::ImageDrefGather);
    let compares = extras.contains(&Reference);
    let image = image_of(b, call, |image| {
        let shape_fits =
            if gathers { matches!(image.dim, Dim::Dim2D | Dim::DimCube) } else { !compares || image.dim != Dim::Dim3D };
        image.can_be_sampled() && shape_fits && (!compares || image.channel.is_float())
    })?;
    check_sampler(b, call)?;
    let mut operands = vec![call[0], call[1], components(b, call[2], image.sample_coordinates())?];
    let mut arguments = call.arguments[3..].iter();
    let mut mask = ImageOperands::NONE;
    let mut optional = Vec::new();
    let mut next =
        |b: &mut Builder, count| arguments.next().map(|&argument| components(b, argument, count)).transpose();
    for extra in extras {
        let (flag, values) = match extra {
            Reference | Component => {
                operands.extend(next(b, 1)?);
                continue;
            }
            // A cube has no offsets.
            Offset if image.dim == Dim::DimCube => (ImageOperands::NONE, next(b, 1).map(|_| [None, None])?),
            Offset => (ImageOperands::OFFSET, [next(b, image.axes())?, None]),
            Bias => (ImageOperands::BIAS, [next(b, 1)?, None]),
            Level => (ImageOperands::LOD, [next(b, 1)?, None]),
            LevelZero => (ImageOperands::LOD, [Some(b.zero(Type::F32)), None]),
            Gradients => (ImageOperands::GRAD, [next(b, image.axes())?, next(b, image.axes())?]),
            MinimumLevel => (ImageOperands::MIN_LOD, [next(b, 1)?, None]),
        };
        mask |= flag;
        optional.extend(values.into_iter().flatten());
    }
    operands.push(b.literal(mask.bits()));
    operands.extend(optional);
    let ty = image.delivered_channel().times(if compares && !gathers { 1 } else { 4 });
    let texel = b.push(Op::Image(opcode, b.ty(call[0])), ty, &operands);
    let texel = b.splat(texel, call.ty);
    delivered(b, call, &image, texel)
}

fn level_of_detail(b: &mut Builder, call: &Call, lane: u32) -> Fallible<Value> {
    let image = image_of(b, call, ImageType::can_be_sampled)?;
    check_sampler(b, call)?;
    let operands = [call[0], call[1], components(b, call[2], image.axes())?];
    let levels = b.push(Op::Image(S::ImageQueryLod, b.ty(call[0])), Type::F32.with_lanes(2), &operands);
    let level = b.extract(levels, lane);
    Ok(b.convert(S::FConvert, level, call.ty))
}

fn has_texels(image: &ImageType) -> bool {
    image.is_storage() || image.dim != Dim::DimCube
}

impl Builder<'_> {
    /// The instruction that reads four channels, with what follows the image. `level` is the sample of a multisampled image, and
    /// is ignored where there are neither.
    pub(crate) fn texel_read(&mut self, image: &ImageType, coordinate: Value, level: Value) -> (S, Vec<Value>) {
        let mut operands = vec![coordinate];
        if image.multisampled || image.sampled == 1 && image.dim != Dim::DimBuffer {
            let mask = if image.multisampled { ImageOperands::SAMPLE } else { ImageOperands::LOD };
            operands.extend([self.literal(mask.bits()), level]);
        }
        (if image.sampled == 1 { S::ImageFetch } else { S::ImageRead }, operands)
    }
}

fn load(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let image = image_of(b, call, has_texels)?;
    let mut coordinate = components(b, call[1], image.texel_coordinates())?;
    let mut level = b.word(0);
    if let &[_, _, given, offset] = call.arguments {
        let offset = b.sext(offset, Type::I32);
        let offset = b.resize(offset, b.ty(coordinate));
        coordinate = b.add(coordinate, offset);
        level = given;
    }
    let (opcode, operands) = b.texel_read(&image, coordinate, level);
    let texel = on_image(b, call, opcode, image.delivered_channel().with_lanes(4), &operands);
    delivered(b, call, &image, texel)
}

fn store(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let image =
        image_of(b, call, |image| image.is_storage() && !image.multisampled && image.dim != Dim::DimSubpassData)?;
    let texel = b.resize(call[2], Type::I32.with_lanes(4));
    let operands = [
        components(b, call[1], image.texel_coordinates())?,
        b.convert_channels(texel, image.delivered_channel(), image.signed)?,
    ];
    Ok(on_image(b, call, S::ImageWrite, Type::VOID, &operands))
}

pub fn texel_pointer(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let image = image_of(b, call, has_texels)?;
    let coordinate = components(b, call[1], image.texel_coordinates())?;
    let coordinate = b.resize(coordinate, Type::I32.with_lanes(3));
    Ok(b.push(Op::Texel, call.ty, &[call[0], coordinate]))
}

fn extents(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let image = image_of(b, call, |image| image.dim != Dim::DimSubpassData)?;
    let ty = Type::I32.times(image.extents());
    let level = call.arguments.get(1).copied().unwrap_or(b.word(0));
    let (opcode, operands) =
        if image.can_be_sampled() { (S::ImageQuerySizeLod, &[level][..]) } else { (S::ImageQuerySize, &[][..]) };
    Ok(on_image(b, call, opcode, ty, operands))
}

fn size(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let size = match b.cx.types.buffer(b.ty(call[0])) {
        Some(_) if !b.cx.platform.is_opencl() => b.push(Op::Length(b.ty(call[0])), Type::I32, &[call[0]]),
        _ => extents(b, call)?,
    };
    Ok(b.resize(size, call.ty))
}

/// The size, with the count of levels or of samples in the last lane.
fn size_and_count(b: &mut Builder, call: &Call, query: S) -> Fallible<Value> {
    image_of(b, call, |image| if query == S::ImageQueryLevels { image.can_be_sampled() } else { image.multisampled })?;
    let size = extents(b, call)?;
    let mut lanes = b.lanes(size);
    lanes.resize(call.ty.count() as usize - 1, b.word(1));
    lanes.push(on_image(b, call, query, Type::I32, &[]));
    Ok(b.gather(&lanes))
}
