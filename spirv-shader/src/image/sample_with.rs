//! The optional operands of [`ImageWithMethods`](super::ImageWithMethods).
//!
//! Start with a function, and chain methods for more.
//!
//! ```
//! use spirv_shader::glam::{IVec2, Vec4};
//! use spirv_shader::image::{Image, ImageWithMethods, sample_with};
//!
//! fn third_sample(image: &Image!(2D, type = f32, sampled, multisampled), texel: IVec2) -> Vec4 {
//!     image.fetch_with(texel, sample_with::sample_index(2))
//! }
//! ```

/// An `Option` that is decided by the type.
pub trait OptionTy {
    /// Whether there is a value.
    const EXISTS: bool;
}

/// An operand that is left out.
#[derive(Clone, Copy)]
pub struct NoneTy;

/// An operand that is given.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct SomeTy<T>(pub T);

impl OptionTy for NoneTy {
    const EXISTS: bool = false;
}

impl<T> OptionTy for SomeTy<T> {
    const EXISTS: bool = true;
}

/// A set of operands. At most one of the first three can be used at once.
#[derive(Clone, Copy)]
pub struct SampleParams<B: OptionTy, L: OptionTy, G: OptionTy, S: OptionTy> {
    /// An `f32` to add to the level that the device chooses.
    pub bias: B,
    /// The level: an `f32` for a sample, and an integer for a fetch.
    pub lod: L,
    /// The coordinate's changes along x and y, from which the level follows.
    pub grad: G,
    /// Which sample of a multisampled texel.
    pub sample_index: S,
}

pub(super) const NOTHING: SampleParams<NoneTy, NoneTy, NoneTy, NoneTy> =
    SampleParams { bias: NoneTy, lod: NoneTy, grad: NoneTy, sample_index: NoneTy };

/// Only a [bias](SampleParams#structfield.bias).
pub fn bias<B>(bias: B) -> SampleParams<SomeTy<B>, NoneTy, NoneTy, NoneTy> {
    NOTHING.bias(bias)
}

/// Only a [level](SampleParams#structfield.lod).
pub fn lod<L>(lod: L) -> SampleParams<NoneTy, SomeTy<L>, NoneTy, NoneTy> {
    NOTHING.lod(lod)
}

/// Only [gradients](SampleParams#structfield.grad).
pub fn grad<T>(grad_x: T, grad_y: T) -> SampleParams<NoneTy, NoneTy, SomeTy<(T, T)>, NoneTy> {
    NOTHING.grad(grad_x, grad_y)
}

/// Only a [sample's index](SampleParams#structfield.sample_index).
pub fn sample_index<S>(sample_index: S) -> SampleParams<NoneTy, NoneTy, NoneTy, SomeTy<S>> {
    NOTHING.sample_index(sample_index)
}

impl<L: OptionTy, G: OptionTy, S: OptionTy> SampleParams<NoneTy, L, G, S> {
    /// Adds a bias.
    pub fn bias<B>(self, bias: B) -> SampleParams<SomeTy<B>, L, G, S> {
        SampleParams { bias: SomeTy(bias), lod: self.lod, grad: self.grad, sample_index: self.sample_index }
    }
}

impl<B: OptionTy, G: OptionTy, S: OptionTy> SampleParams<B, NoneTy, G, S> {
    /// Adds a level.
    pub fn lod<L>(self, lod: L) -> SampleParams<B, SomeTy<L>, G, S> {
        SampleParams { bias: self.bias, lod: SomeTy(lod), grad: self.grad, sample_index: self.sample_index }
    }
}

impl<B: OptionTy, L: OptionTy, S: OptionTy> SampleParams<B, L, NoneTy, S> {
    /// Adds gradients.
    pub fn grad<T>(self, grad_x: T, grad_y: T) -> SampleParams<B, L, SomeTy<(T, T)>, S> {
        SampleParams { bias: self.bias, lod: self.lod, grad: SomeTy((grad_x, grad_y)), sample_index: self.sample_index }
    }
}

impl<B: OptionTy, L: OptionTy, G: OptionTy> SampleParams<B, L, G, NoneTy> {
    /// Adds a sample's index.
    pub fn sample_index<S>(self, sample_index: S) -> SampleParams<B, L, G, SomeTy<S>> {
        SampleParams { bias: self.bias, lod: self.lod, grad: self.grad, sample_index: SomeTy(sample_index) }
    }
}
