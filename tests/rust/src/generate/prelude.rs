// What every generated program starts with. It is not a module of this crate.

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Choice<A, B> {
    Neither,
    Left(A),
    Right(B),
    Both(A, B),
}

pub trait Digest {
    fn digest(&self) -> u32;
}

fn mix(hash: u32, word: u32) -> u32 {
    hash.rotate_left(7).wrapping_mul(0x9e37_79b1) ^ word
}

macro_rules! digests {
    ($($type:ty)*: |$value:ident| $digest:expr) => {$(
        impl Digest for $type {
            fn digest(&self) -> u32 {
                let $value = *self;
                $digest
            }
        }
    )*};
}

digests!(bool u8 i8 u16 i16 u32 i32: |value| value as u32);
digests!(u64 i64: |value| mix(value as u32, (value >> 32) as u32));
digests!(u128 i128: |value| mix((value as u64).digest(), ((value >> 64) as u64).digest()));

impl<T: Digest> Digest for Option<T> {
    fn digest(&self) -> u32 {
        self.as_ref().map_or(1, |value| mix(2, value.digest()))
    }
}

impl<A: Digest, B: Digest> Digest for (A, B) {
    fn digest(&self) -> u32 {
        mix(self.0.digest(), self.1.digest())
    }
}

impl<A: Digest, B: Digest> Digest for Choice<A, B> {
    fn digest(&self) -> u32 {
        match self {
            Self::Neither => 3,
            Self::Left(left) => mix(4, left.digest()),
            Self::Right(right) => mix(5, right.digest()),
            Self::Both(left, right) => mix(left.digest(), right.digest()),
        }
    }
}

impl<T: Digest, const N: usize> Digest for [T; N] {
    fn digest(&self) -> u32 {
        self.iter().map(T::digest).fold(6, mix)
    }
}

/// Adds to a word of the output, which keeps it even if the program panics later.
pub fn note(output: &mut [u32; 8], slot: usize, value: &impl Digest) {
    output[slot] = mix(output[slot], value.digest());
}
