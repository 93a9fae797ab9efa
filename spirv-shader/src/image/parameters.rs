//! The values of an image's const parameters, which are SPIR-V's.

macro_rules! parameters {
    ($($(#[$documentation:meta])* $name:ident { $($variant:ident = $meaning:literal,)* })*) => {$(
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum $name {
            $(#[doc = $meaning] $variant,)*
        }
    )*};
}

parameters! {
    /// The shape of an image.
    Dimensionality {
        OneD = "A row.",
        TwoD = "A plane.",
        ThreeD = "A volume.",
        Cube = "Six faces, addressed by a direction.",
        Rect = "A plane with coordinates in texels. Vulkan has none.",
        Buffer = "A texel buffer.",
        SubpassData = "An input attachment.",
    }
    /// Whether an image holds depths.
    ImageDepth {
        False = "It does not.",
        True = "It does.",
        Unknown = "It may.",
    }
    /// Whether an image has layers.
    Arrayed {
        False = "It has none.",
        True = "A coordinate's last lane is the layer.",
    }
    /// Whether a texel has several samples.
    Multisampled {
        False = "It has one.",
        True = "It has several.",
    }
    /// Whether an image is used with a sampler.
    Sampled {
        Unknown = "The type does not say.",
        Yes = "It is a sampled image.",
        No = "It is a storage image or an input attachment.",
    }
    /// How a kernel may access an image. No type of a shader has it.
    AccessQualifier {
        ReadOnly = "By reads.",
        WriteOnly = "By writes.",
        ReadWrite = "By both.",
    }
}

macro_rules! from_truth {
    ($($name:ident: $yes:ident, $no:ident $(, $unknown:ident)?;)*) => {$(
        impl From<bool> for $name {
            #[inline]
            fn from(truth: bool) -> Self {
                if truth { Self::$yes } else { Self::$no }
            }
        }

        $(impl From<Option<bool>> for $name {
            #[inline]
            fn from(truth: Option<bool>) -> Self {
                truth.map_or(Self::$unknown, Self::from)
            }
        })?
    )*};
}

from_truth! {
    ImageDepth: True, False, Unknown;
    Arrayed: True, False;
    Multisampled: True, False;
    Sampled: Yes, No, Unknown;
}
