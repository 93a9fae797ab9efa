//! One function for each image instruction, generic over its operands. An operand that is `()` is left out.

use super::sample_with::{NoneTy, OptionTy, SampleParams, SomeTy};
use crate::operand::{FLOAT, KIND_BITS, Operand};

// SPIR-V's `Image Operands`.
const BIAS: u32 = 0x1;
const LOD: u32 = 0x2;
const GRAD: u32 = 0x4;
const SAMPLE: u32 = 0x40;

/// The image operands of an instruction, in SPIR-V's order.
#[derive(Clone, Copy)]
pub struct Listed<B, L, X, Y, S>(pub B, pub L, pub X, pub Y, pub S);

pub const NO_OPERANDS: Listed<(), (), (), (), ()> = Listed((), (), (), (), ());

pub fn at_level<L>(level: L) -> Listed<(), L, (), (), ()> {
    Listed((), level, (), (), ())
}

pub fn of_sample(index: u32) -> Listed<(), (), (), (), u32> {
    Listed((), (), (), (), index)
}

pub fn with_gradients<X, Y>(along_x: X, along_y: Y) -> Listed<(), (), X, Y, ()> {
    Listed((), (), along_x, along_y, ())
}

impl<B: Operand, L: Operand, X: Operand, Y: Operand, S: Operand> Listed<B, L, X, Y, S> {
    const MASK: u32 = bit::<B>(BIAS) | bit::<L>(LOD) | bit::<X>(GRAD) | bit::<S>(SAMPLE);
    const HAS_FLOAT_LEVEL: bool = L::CODE & KIND_BITS == FLOAT;
}

const fn bit<T: Operand>(bit: u32) -> u32 {
    if T::CODE == 0 { 0 } else { bit }
}

/// A field of [`SampleParams`]. Few types are allowed in each, so that `bias(0.5)` is inferred to be an `f32`.
pub trait Field<const BIT: u32>: OptionTy {
    type Value: Operand;
    /// The value twice, or for gradients both of them.
    fn values(self) -> (Self::Value, Self::Value);
}

impl<const BIT: u32> Field<BIT> for NoneTy {
    type Value = ();
    fn values(self) -> ((), ()) {
        ((), ())
    }
}

impl<T: crate::ScalarOrVector> Field<GRAD> for SomeTy<(T, T)> {
    type Value = T;
    fn values(self) -> (T, T) {
        self.0
    }
}

macro_rules! scalar_fields {
    ($($bit:ident $type:ty),*) => {$(
        impl Field<$bit> for SomeTy<$type> {
            type Value = $type;
            #[inline]
            fn values(self) -> ($type, $type) {
                (self.0, self.0)
            }
        }
    )*};
}

scalar_fields!(BIAS f32, LOD f32, LOD u32, LOD i32, SAMPLE u32, SAMPLE i32);

/// [`SampleParams`] whose fields have the right types.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a set of operands from `sample_with`")]
pub trait Params {
    fn list(self) -> Listed<impl Operand, impl Operand, impl Operand, impl Operand, impl Operand>;
}

impl<B: Field<BIAS>, L: Field<LOD>, G: Field<GRAD>, S: Field<SAMPLE>> Params for SampleParams<B, L, G, S> {
    fn list(self) -> Listed<impl Operand, impl Operand, impl Operand, impl Operand, impl Operand> {
        let (along_x, along_y) = self.grad.values();
        Listed(self.bias.values().0, self.lod.values().0, along_x, along_y, self.sample_index.values().0)
    }
}

const fn check_sample(mask: u32, has_float_level: bool) {
    assert!(mask & SAMPLE == 0, "only a fetch takes a sample's index");
    assert!(mask.count_ones() <= 1, "a sample takes at most one of a bias, a level and gradients");
    assert!(mask & LOD == 0 || has_float_level, "the level of a sample is an `f32`");
}

const fn check_fetch(mask: u32, has_float_level: bool) {
    assert!(mask & (BIAS | GRAD) == 0, "a fetch takes neither a bias nor gradients");
    assert!(mask.count_ones() <= 1, "a multisampled image has no levels");
    assert!(!has_float_level, "the level of a fetch is an integer");
}

/// Defines functions whose last parameter is the image operands. The first instruction is for a level or gradients.
/// A function that names a `[residency]` code yields an `Option`.
macro_rules! with_operands {
    ($(
        $name:ident($($value:ident: $type:ident),*) -> $result:ty =
            $explicit:ident or $implicit:ident, $check:ident $([$residency:ident])?;
    )*) => {$(
        pub fn $name<R: Operand, $($type: Operand,)* B: Operand, L: Operand, X: Operand, Y: Operand, S: Operand>(
            $($value: $type,)*
            operands: Listed<B, L, X, Y, S>,
        ) -> $result {
            const { $check(Listed::<B, L, X, Y, S>::MASK, Listed::<B, L, X, Y, S>::HAS_FLOAT_LEVEL) };
            $(let mut $residency = 0_i32;)?
            let texel = if const { Listed::<B, L, X, Y, S>::MASK & (LOD | GRAD) != 0 } {
                with_operands!(@ $explicit($($value => $type,)*) operands $($residency)?)
            } else {
                with_operands!(@ $implicit($($value => $type,)*) operands $($residency)?)
            };
            $(let texel = call!(ImageSparseTexelsResident($residency => i32) -> bool).then_some(texel);)?
            texel
        }
    )*};
    (@ $instruction:ident($($first:tt)*) $operands:ident $($residency:ident)?) => {
        call!($instruction(
            $($first)* const Listed::<B, L, X, Y, S>::MASK,
            $operands.0 => B, $operands.1 => L, $operands.2 => X, $operands.3 => Y, $operands.4 => S
            $(, ptr &raw mut $residency)?
        ) -> R)
    };
}

with_operands! {
    sample(image: I, sampler: A, at: C) -> R = ImageSampleExplicitLod or ImageSampleImplicitLod, check_sample;
    compare(image: I, sampler: A, at: C, reference: D) -> R =
        ImageSampleDrefExplicitLod or ImageSampleDrefImplicitLod, check_sample;
    project(image: I, sampler: A, at: C) -> R = ImageSampleProjExplicitLod or ImageSampleProjImplicitLod, check_sample;
    project_and_compare(image: I, sampler: A, at: C, reference: D) -> R =
        ImageSampleProjDrefExplicitLod or ImageSampleProjDrefImplicitLod, check_sample;
    gather(image: I, sampler: A, at: C, component: K) -> R = ImageGather or ImageGather, check_sample;
    fetch(image: I, at: C) -> R = ImageFetch or ImageFetch, check_fetch;
    read(image: I, at: C) -> R = ImageRead or ImageRead, check_fetch;

    sample_sparse(image: I, sampler: A, at: C) -> Option<R> =
        ImageSparseSampleExplicitLod or ImageSparseSampleImplicitLod, check_sample [residency];
    compare_sparse(image: I, sampler: A, at: C, reference: D) -> Option<R> =
        ImageSparseSampleDrefExplicitLod or ImageSparseSampleDrefImplicitLod, check_sample [residency];
    gather_sparse(image: I, sampler: A, at: C, component: K) -> Option<R> =
        ImageSparseGather or ImageSparseGather, check_sample [residency];
    fetch_sparse(image: I, at: C) -> Option<R> = ImageSparseFetch or ImageSparseFetch, check_fetch [residency];
    read_sparse(image: I, at: C) -> Option<R> = ImageSparseRead or ImageSparseRead, check_fetch [residency];
}

macro_rules! without_operands {
    ($($name:ident($($value:ident: $type:ident),*) = $instruction:ident;)*) => {$(
        pub fn $name<R: Operand, $($type: Operand),*>($($value: $type),*) -> R {
            call!($instruction($($value => $type),*) -> R)
        }
    )*};
}

without_operands! {
    write(image: I, at: C, texel: T) = ImageWrite;
    query_lod(image: I, sampler: A, at: C) = ImageQueryLod;
    query_levels(image: I) = ImageQueryLevels;
    query_samples(image: I) = ImageQuerySamples;
    query_size(image: I) = ImageQuerySize;
    query_size_lod(image: I, level: L) = ImageQuerySizeLod;
}
