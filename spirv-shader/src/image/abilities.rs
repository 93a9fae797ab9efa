//! Which images each instruction takes.

use super::{Dimensionality, Image, SampleType, Sampled, SampledImage};

const ONE_D: u32 = Dimensionality::OneD as u32;
const TWO_D: u32 = Dimensionality::TwoD as u32;
const THREE_D: u32 = Dimensionality::ThreeD as u32;
const CUBE: u32 = Dimensionality::Cube as u32;
const RECT: u32 = Dimensionality::Rect as u32;
const BUFFER: u32 = Dimensionality::Buffer as u32;
const UNKNOWN: u32 = Sampled::Unknown as u32;
const TEXTURE: u32 = Sampled::Yes as u32;
const STORAGE: u32 = Sampled::No as u32;

/// A row is the parameters that may be anything, and then the shape, arrayed, multisampled and sampled.
macro_rules! abilities {
    ($($name:ident $images:literal { $([$($any:ident)*] $dim:tt $arrayed:tt $multisampled:tt $sampled:tt;)* })*) => {$(
        #[doc = concat!("Holds for ", $images, ".")]
        #[diagnostic::on_unimplemented(message = "this image does not have that operation", note = $images)]
        pub trait $name {}

        #[diagnostic::do_not_recommend]
        impl<I: $name> $name for SampledImage<I> {}

        $(
            #[diagnostic::do_not_recommend]
            impl<
                T: SampleType<FORMAT, COMPONENTS>, const DEPTH: u32, const FORMAT: u32, const COMPONENTS: u32,
                $(const $any: u32,)*
            > $name for Image<T, $dim, DEPTH, $arrayed, $multisampled, $sampled, FORMAT, COMPONENTS> {}
        )*
    )*};
}

abilities! {
    HasSample "images that are not multisampled" {
        [D A S] D A 0 S;
    }
    HasProjection "images that are neither arrayed nor multisampled" {
        [D S] D 0 0 S;
    }
    HasFetch "images that are `sampled`" {
        [D A M] D A M TEXTURE;
    }
    HasReadAndWrite "images that are not `sampled`" {
        [D A M] D A M STORAGE;
        [D A M] D A M UNKNOWN;
    }
    HasGather "2D, rectangle and cube images that are not multisampled" {
        [A S] TWO_D A 0 S;
        [A S] RECT A 0 S;
        [A S] CUBE A 0 S;
    }
    HasQueryLevels "1D, 2D, 3D and cube images" {
        [A M S] ONE_D A M S;
        [A M S] TWO_D A M S;
        [A M S] THREE_D A M S;
        [A M S] CUBE A M S;
    }
    HasQuerySizeLod "1D, 2D, 3D and cube images that are not multisampled" {
        [A S] ONE_D A 0 S;
        [A S] TWO_D A 0 S;
        [A S] THREE_D A 0 S;
        [A S] CUBE A 0 S;
    }
    HasQuerySize "images without levels: storage, multisampled, rectangle and buffer images" {
        [A S] ONE_D A 1 S; [A] ONE_D A 0 STORAGE; [A] ONE_D A 0 UNKNOWN;
        [A S] TWO_D A 1 S; [A] TWO_D A 0 STORAGE; [A] TWO_D A 0 UNKNOWN;
        [A S] THREE_D A 1 S; [A] THREE_D A 0 STORAGE; [A] THREE_D A 0 UNKNOWN;
        [A S] CUBE A 1 S; [A] CUBE A 0 STORAGE; [A] CUBE A 0 UNKNOWN;
        [A M S] RECT A M S;
        [A M S] BUFFER A M S;
    }
    HasQuerySamples "multisampled 2D images" {
        [A S] TWO_D A 1 S;
    }
}
