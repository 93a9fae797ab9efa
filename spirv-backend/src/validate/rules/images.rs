//! Sampling, fetching, reading, writing and querying images.

use spirv::{Capability, Dim, ImageFormat, ImageOperands, Op, StorageClass};

use super::capabilities::require_capability;
use super::image_operands;
use crate::validate::module::{Inst, Record};
use crate::validate::pattern::Pattern::{Declared, Unchecked};
use crate::validate::pattern::*;
use crate::validate::{Invalid, Verdict};

/// The operands of an `OpTypeImage`.
pub struct Image<'m, 'a> {
    pub texel: Inst<'m, 'a>,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    pub sampled: u32,
    pub format: u32,
}

impl<'m, 'a> Image<'m, 'a> {
    fn new(user: Inst, ty: Inst<'m, 'a>) -> Result<Self, Invalid> {
        match Dim::from_u32(ty.arg(1)) {
            Some(dim) if ty.op == Op::TypeImage => {
                let arrayed = ty.arg(3) == 1;
                let multisampled = ty.arg(4) == 1;
                Ok(Self { texel: ty.operand(0), dim, arrayed, multisampled, sampled: ty.arg(5), format: ty.arg(6) })
            }
            _ => Err(user.breaks(format_args!("%{} must be an image", user.arg(0)))),
        }
    }

    /// The coordinates within one layer.
    pub fn axes(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    pub fn has_levels(&self) -> bool {
        matches!(self.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube)
    }

    /// The lanes of a texel's integer coordinates. A cube's face and layer share one.
    fn texel_coordinates(&self) -> u32 {
        self.axes() + u32::from(self.arrayed && self.dim != Dim::DimCube)
    }

    /// Checks the type in which texels are returned or given.
    fn expect_texel(&self, inst: Inst, ty: Inst, pattern: Pattern) -> Verdict {
        let fits = pattern.matches(ty) && (self.texel.op == Op::TypeVoid || ty.scalar() == self.texel);
        ensure!(inst, fits, "the texel must be {pattern}, of the image's sampled type");
        Ok(())
    }
}

pub fn check(inst: Inst) -> Verdict {
    use Op::*;
    match inst.op {
        SampledImage => {
            inst.expect(Declared(TypeSampledImage), &[Declared(TypeImage), Declared(TypeSampler)])?;
            let declared = inst.ty().operand(0);
            let given = inst.type_of(0);
            let agree = (0..7).all(|position| position == 2 || declared.arg(position) == given.arg(position));
            ensure!(inst, agree, "the result's image type must be the operand's, depth aside");
            Ok(())
        }
        Op::Image => {
            inst.expect(Unchecked, &[Declared(TypeSampledImage)])?;
            ensure!(inst, inst.type_of(0).operand(0) == inst.ty(), "the result must have the operand's image type");
            Ok(())
        }
        ImageSampleImplicitLod
        | ImageSampleExplicitLod
        | ImageSampleDrefImplicitLod
        | ImageSampleDrefExplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjExplicitLod
        | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod
        | ImageGather
        | ImageDrefGather
        | ImageQueryLod => sample(inst),
        ImageFetch | ImageRead | ImageWrite => transfer(inst),
        ImageSparseSampleImplicitLod => sparse(inst, ImageSampleImplicitLod),
        ImageSparseSampleExplicitLod => sparse(inst, ImageSampleExplicitLod),
        ImageSparseSampleDrefImplicitLod => sparse(inst, ImageSampleDrefImplicitLod),
        ImageSparseSampleDrefExplicitLod => sparse(inst, ImageSampleDrefExplicitLod),
        ImageSparseFetch => sparse(inst, ImageFetch),
        ImageSparseGather => sparse(inst, ImageGather),
        ImageSparseDrefGather => sparse(inst, ImageDrefGather),
        ImageSparseRead => sparse(inst, ImageRead),
        ImageSparseSampleProjImplicitLod
        | ImageSparseSampleProjExplicitLod
        | ImageSparseSampleProjDrefImplicitLod
        | ImageSparseSampleProjDrefExplicitLod => Err(inst.breaks(format_args!("this instruction is reserved"))),
        ImageSparseTexelsResident => inst.expect(BOOL, &[INT]),
        ImageTexelPointer => texel_pointer(inst),
        ImageQuerySizeLod | ImageQuerySize | ImageQueryLevels | ImageQuerySamples | ImageQueryFormat
        | ImageQueryOrder => query(inst),
        _ => Ok(()),
    }
}

pub fn is_subpass_input(ty: Inst) -> bool {
    ty.op == Op::TypeImage && ty.arg(1) == Dim::DimSubpassData as u32
}

/// A sparse access yields a residency code, and then what the plain one would.
fn sparse(inst: Inst, plain: Op) -> Verdict {
    let pair = inst.ty();
    let paired = pair.op == Op::TypeStruct && pair.args.len() == 2 && INT.matches(pair.operand(0));
    ensure!(inst, paired, "the result must pair an integer with the texel");
    ensure!(inst, !is_subpass_input(inst.type_of(0)), "a subpass input is never sparse");
    inst.check_as(Record { op: plain, type_id: pair.arg(1), ..*inst }, check)
}

fn sample(inst: Inst) -> Verdict {
    inst.expect(Unchecked, &[Declared(Op::TypeSampledImage)])?;
    let image = Image::new(inst, inst.type_of(0).operand(0))?;
    let name = inst.grammar.name;
    let compares = name.contains("Dref");
    let projects = name.contains("Proj");
    let gathers = name.contains("Gather");
    ensure!(inst, !image.multisampled, "a multisampled image cannot be sampled");
    let integers = inst.op == Op::ImageSampleExplicitLod || inst.module.has(Capability::Kernel);
    let coordinates = if integers { NUMBERS } else { FLOATS }.bits(32);
    if inst.op == Op::ImageQueryLod {
        ensure!(inst, image.has_levels(), "this image has no levels");
        return inst.expect(FLOATS.lanes(2), &[Unchecked, coordinates.with_lanes(Size::AtLeast(image.axes()))]);
    }
    ensure!(inst, !(projects && (image.arrayed || image.dim == Dim::DimCube)), "this image cannot be projected");
    inst.expect_operand(1, coordinates.with_lanes(Size::AtLeast(image.axes() + u32::from(image.arrayed || projects))))?;
    image.expect_texel(inst, inst.ty(), NUMBERS.lanes(if compares && !gathers { 1 } else { 4 }))?;
    if gathers {
        ensure!(inst, matches!(image.dim, Dim::Dim2D | Dim::DimCube | Dim::DimRect), "this image cannot be gathered");
    }
    if compares {
        ensure!(inst, !(inst.module.is_vulkan() && image.dim == Dim::Dim3D), "Vulkan has no 3D depth images");
        inst.expect_operand(2, FLOAT32)?;
    } else if gathers {
        ensure!(inst, !inst.module.is_vulkan() || inst.operand(2).op.is_constant(), "the component must be a constant");
        inst.expect_operand(2, INT32)?;
    }
    image_operands::check(inst, &image, if compares || gathers { 3 } else { 2 })
}

/// Moves one texel, with no sampler.
fn transfer(inst: Inst) -> Verdict {
    use Capability::*;
    let module = inst.module;
    let image = Image::new(inst, inst.type_of(0))?;
    let coordinates = if inst.op == Op::ImageFetch { INTS } else { NUMBERS };
    inst.expect_operand(1, coordinates.bits(32).with_lanes(Size::AtLeast(image.texel_coordinates())))?;
    if inst.op == Op::ImageFetch {
        ensure!(inst, image.sampled == 1 && image.dim != Dim::DimCube, "this needs a sampled image that is no cube");
        image.expect_texel(inst, inst.ty(), NUMBERS.lanes(4))?;
        return image_operands::check(inst, &image, 2);
    }
    ensure!(inst, image.sampled != 1, "this needs a storage image");
    if image.dim == Dim::DimSubpassData {
        ensure!(inst, inst.op == Op::ImageRead, "a subpass input can only be read");
        let place = inst.operand(1);
        let zeros =
            place.op == Op::ConstantComposite && place.args.iter().all(|&id| module.def(id).integer() == Some(0));
        ensure!(
            inst,
            zeros || place.op == Op::ConstantNull || !module.is_vulkan(),
            "a subpass input is read at a constant 0"
        );
    }
    let needed: &[_] = match image.dim {
        _ if image.sampled != 2 => &[],
        Dim::Dim1D => &[Image1D],
        Dim::DimRect => &[ImageRect],
        Dim::DimBuffer => &[ImageBuffer],
        Dim::DimCube if image.arrayed => &[ImageCubeArray],
        _ if image.multisampled && image.arrayed => &[ImageMSArray],
        _ => &[],
    };
    require_capability(inst, &format_args!("this storage image"), needed)?;
    let (texel, lanes, formatless, position) = match inst.op {
        Op::ImageRead if module.is_vulkan() => (inst.ty(), Size::Is(4), StorageImageReadWithoutFormat, 2),
        Op::ImageRead => (inst.ty(), Size::Any, StorageImageReadWithoutFormat, 2),
        _ => (inst.type_of(2), Size::Any, StorageImageWriteWithoutFormat, 3),
    };
    image.expect_texel(inst, texel, NUMBERS.with_lanes(lanes))?;
    if module.is_vulkan() && image.format == ImageFormat::Unknown as u32 && image.dim != Dim::DimSubpassData {
        require_capability(inst, &format_args!("an image without a format"), &[formatless])?;
    }
    let mask = ImageOperands::from_bits_retain(inst.arg(position));
    let signed = mask.contains(ImageOperands::SIGN_EXTEND)
        || image.texel.arg(1) == 1 && !mask.contains(ImageOperands::ZERO_EXTEND);
    let agrees = !module.is_vulkan() || integer_signedness(image.format).is_none_or(|format| format == signed);
    ensure!(inst, agrees, "the access must be signed if the format is, and only then");
    image_operands::check(inst, &image, position)
}

/// Whether a format's integers are signed, if it has integers.
pub fn integer_signedness(format: u32) -> Option<bool> {
    use ImageFormat::*;
    match ImageFormat::from_u32(format)? {
        format if (Rgba32i..=R8i).contains(&format) || format == R64i => Some(true),
        format if (Rgba32ui..=R64ui).contains(&format) => Some(false),
        _ => None,
    }
}

fn texel_pointer(inst: Inst) -> Verdict {
    use ImageFormat::*;
    let image = Image::new(inst, inst.type_of(0).pointee())?;
    ensure!(inst, inst.ty().class() == Some(StorageClass::Image), "the result must be in the Image storage class");
    ensure!(inst, image.dim != Dim::DimSubpassData, "a subpass input can only be read");
    if !inst.module.has(Capability::AtomicFloat16VectorNV) {
        image.expect_texel(inst, inst.ty().pointee(), NUMBERS)?;
    }
    inst.expect(Unchecked, &[Unchecked, INTS.lanes(image.texel_coordinates()), INT])?;
    ensure!(inst, image.multisampled || inst.operand(2).integer() == Some(0), "the sample must be a constant 0");
    let atomic =
        matches!(ImageFormat::from_u32(image.format), Some(R32f | R32i | R32ui | R64i | R64ui | Rg16f | Rgba16f));
    ensure!(inst, atomic || !inst.module.is_vulkan(), "Vulkan has no atomics on this format");
    Ok(())
}

fn query(inst: Inst) -> Verdict {
    let image = Image::new(inst, inst.type_of(0))?;
    let size = INTS.lanes(image.axes() - u32::from(image.dim == Dim::DimCube) + u32::from(image.arrayed));
    let mipmapped = image.has_levels() && (image.sampled == 1 || !inst.module.is_vulkan());
    let (result, applies) = match inst.op {
        Op::ImageQuerySizeLod => (size, mipmapped && !image.multisampled),
        Op::ImageQuerySize => (size, !image.has_levels() || image.multisampled || image.sampled != 1),
        Op::ImageQueryLevels => (INT, mipmapped),
        Op::ImageQuerySamples => (INT, image.dim == Dim::Dim2D && image.multisampled),
        _ => (INT, true),
    };
    ensure!(inst, applies, "this query does not apply to this kind of image");
    inst.expect(result, &[Unchecked, INT])
}
