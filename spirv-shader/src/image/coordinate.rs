//! How many lanes a coordinate and a size have, for each shape of image.

use super::{Arrayed, Dimensionality};
use crate::operand::Operand;
use crate::{Scalar, Vector};

/// A place in an image of that shape: a lane of `T` for each axis, and then one for any layer. A cube has three axes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a coordinate in this image",
    note = "a coordinate has a lane for each axis, and one more if the image is arrayed or the sample is projected"
)]
pub trait ImageCoordinate<T, const DIM: u32, const ARRAYED: u32>: Operand {}

/// The size of an image of that shape: a lane of `T` for each axis, and then one for any layers. A cube has two axes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the size of this image",
    note = "a size has a `u32` for each axis, and one more if the image is arrayed"
)]
pub trait ImageSizeQuery<T, const DIM: u32, const ARRAYED: u32>: Operand {}

macro_rules! shapes {
    ($($dimension:ident $arrayed:ident: $coordinate:tt $size:tt;)*) => {$(
        shapes!(@ ImageCoordinate $dimension $arrayed $coordinate);
        shapes!(@ ImageSizeQuery $dimension $arrayed $size);
    )*};
    (@ $trait:ident $dimension:ident $arrayed:ident 1) => {
        impl<T: Scalar> $trait<T, { Dimensionality::$dimension as u32 }, { Arrayed::$arrayed as u32 }> for T {}
    };
    (@ $trait:ident $dimension:ident $arrayed:ident $lanes:tt) => {
        #[diagnostic::do_not_recommend]
        impl<T: Scalar, V: Vector<T, $lanes>>
            $trait<T, { Dimensionality::$dimension as u32 }, { Arrayed::$arrayed as u32 }> for V {}
    };
}

// The shape, whether it is arrayed, and the lanes of a coordinate and of a size.
shapes! {
    OneD False: 1 1;
    OneD True: 2 2;
    TwoD False: 2 2;
    TwoD True: 3 3;
    ThreeD False: 3 3;
    ThreeD True: 4 4;
    Cube False: 3 2;
    Cube True: 4 3;
    Rect False: 2 2;
    Rect True: 3 3;
    Buffer False: 1 1;
}
