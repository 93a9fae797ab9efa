//! LLVM's fast-math flags, and what they allow a device.

/// The flags as the IR spells them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloatFlags(u8);

impl FloatFlags {
    pub const NONE: Self = Self(0);
    pub const CONTRACT: Self = Self(1);
    pub const REASSOCIATE: Self = Self(2);
    pub const APPROXIMATE: Self = Self(4);
    pub const NO_NANS: Self = Self(8);
    pub const NO_INFINITIES: Self = Self(16);
    pub const NO_SIGNED_ZEROS: Self = Self(32);
    pub const FAST: Self = Self(63);

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn has(self, wanted: Self) -> bool {
        self.with(wanted) == self
    }
}

/// What a float operation allows. The default is for the compiler's own: exact, and on ordinary numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FastMath {
    /// It may be fused with its neighbours.
    pub fuses: bool,
    /// It may be rearranged with its neighbours.
    pub reassociates: bool,
    /// It may be Vulkan's nearest function, which has a smaller domain or less precision than LLVM's.
    pub approximates: bool,
    /// NaNs, infinities and the sign of zero must come out as IEEE 754 says.
    pub is_strict: bool,
    /// A zero that it yields may have either sign.
    pub ignores_zero_sign: bool,
}

impl From<FloatFlags> for FastMath {
    fn from(flags: FloatFlags) -> Self {
        let ordinary = FloatFlags::NO_NANS.with(FloatFlags::NO_INFINITIES).with(FloatFlags::NO_SIGNED_ZEROS);
        Self {
            fuses: flags.has(FloatFlags::CONTRACT) || flags.has(FloatFlags::REASSOCIATE),
            reassociates: flags.has(FloatFlags::REASSOCIATE),
            approximates: flags.has(FloatFlags::APPROXIMATE),
            is_strict: !flags.has(ordinary),
            ignores_zero_sign: flags.has(FloatFlags::NO_SIGNED_ZEROS),
        }
    }
}

impl FastMath {
    /// The same, for steps that depend on each rounding.
    pub fn exact(self) -> Self {
        Self { fuses: false, reassociates: false, ..self }
    }
}
