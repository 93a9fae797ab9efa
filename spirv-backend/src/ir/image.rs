//! The parameters of image handles.

use spirv::{Dim, ImageFormat};

use super::{Type, Types};
use ImageFormat::*;

const SIGNED_FORMATS: [ImageFormat; 10] = [Rgba32i, Rgba16i, Rgba8i, Rg32i, Rg16i, Rg8i, R64i, R32i, R16i, R8i];
const UNSIGNED_FORMATS: [ImageFormat; 11] =
    [Rgba32ui, Rgba16ui, Rgba8ui, Rgb10a2ui, Rg32ui, Rg16ui, Rg8ui, R64ui, R32ui, R16ui, R8ui];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    /// One channel as the program sees it. Kernels leave it void.
    pub channel: Type,
    pub signed: bool,
    pub dim: Dim,
    pub depth: u32,
    pub arrayed: bool,
    pub multisampled: bool,
    /// SPIR-V's operand: 1 for sampling, 2 for storage, 0 for unknown.
    pub sampled: u32,
    pub format: ImageFormat,
    pub access: Option<u32>,
    /// Whether the descriptor holds a sampler too.
    pub combined: bool,
}

impl Types {
    pub fn image(&self, ty: Type) -> Option<ImageType> {
        let (name @ ("Image" | "SignedImage" | "SampledImage" | "SignedSampledImage"), &[channel], numbers) =
            self.target(ty)?
        else {
            return None;
        };
        let &[dim, depth @ 0..=2, arrayed @ 0..=1, multisampled @ 0..=1, sampled @ 0..=2, format, ref access @ ..] =
            numbers
        else {
            return None;
        };
        let format = ImageFormat::from_u32(format)?;
        let signed_format = SIGNED_FORMATS.contains(&format);
        Some(ImageType {
            channel: channel.element(),
            signed: name.starts_with("Signed") || signed_format && channel.is_int(),
            dim: Dim::from_u32(dim).filter(|_| dim <= Dim::DimSubpassData as u32)?,
            depth,
            arrayed: arrayed == 1,
            multisampled: multisampled == 1,
            sampled,
            format,
            access: access.first().copied().filter(|&access| access <= 2),
            combined: name.ends_with("SampledImage"),
        })
    }
}

impl ImageType {
    /// One channel as Vulkan delivers it: narrow ones come widened.
    pub fn delivered_channel(&self) -> Type {
        match self.channel {
            channel if channel.is_float() => Type::F32,
            channel if channel.is_int() && channel.bits() <= 32 => Type::I32,
            channel => channel,
        }
    }

    /// Whether the format, if there is one, holds the kind of number that the program sees.
    pub fn suits_format(&self) -> bool {
        self.format == ImageFormat::Unknown
            || self.channel.is_int()
                == (SIGNED_FORMATS.contains(&self.format) || UNSIGNED_FORMATS.contains(&self.format))
    }

    pub fn can_be_sampled(&self) -> bool {
        self.sampled == 1
            && !self.multisampled
            && matches!(self.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube)
    }

    pub fn is_storage(&self) -> bool {
        self.sampled == 2 && self.dim != Dim::DimSubpassData
    }

    /// The coordinates within one layer.
    pub fn axes(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// The components of a coordinate for sampling.
    pub fn sample_coordinates(&self) -> u32 {
        self.axes() + u32::from(self.arrayed)
    }

    /// The components of a texel's address. A cube's face and layer share one.
    pub fn texel_coordinates(&self) -> u32 {
        self.sample_coordinates().min(3)
    }

    /// The components of the image's size.
    pub fn extents(&self) -> u32 {
        self.sample_coordinates() - u32::from(self.dim == Dim::DimCube)
    }

    /// How many channels a texel has, or may have if the format is unknown.
    pub fn channels(&self) -> u32 {
        match format!("{:?}", self.format).as_bytes() {
            b"R11fG11fB10f" => 3,
            [b'R', b'g', b'0'..=b'9', ..] => 2,
            [b'R', b'0'..=b'9', ..] => 1,
            _ => 4,
        }
    }
}
