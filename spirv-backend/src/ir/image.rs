//! The parameters of image handles.

use spirv::{Dim, ImageFormat};

use super::{Type, Types};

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
        let (name @ ("Image" | "SignedImage" | "SampledImage"), &[channel], numbers) = self.target(ty)? else {
            return None;
        };
        let &[dim, depth @ 0..=2, arrayed @ 0..=1, multisampled @ 0..=1, sampled @ 0..=2, format, ref access @ ..] =
            numbers
        else {
            return None;
        };
        let format = ImageFormat::from_u32(format)?;
        let signed_format = matches!(format as u32, 21..=29 | 41);
        Some(ImageType {
            channel: channel.element(),
            signed: name == "SignedImage" || signed_format && channel.is_int(),
            dim: Dim::from_u32(dim).filter(|_| dim <= Dim::DimSubpassData as u32)?,
            depth,
            arrayed: arrayed == 1,
            multisampled: multisampled == 1,
            sampled,
            format,
            access: access.first().copied().filter(|&access| access <= 2),
            combined: name == "SampledImage",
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
            || self.channel.is_int() == (self.format as u32 >= ImageFormat::Rgba32i as u32)
    }

    pub fn is_storage(&self) -> bool {
        self.sampled == 2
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
