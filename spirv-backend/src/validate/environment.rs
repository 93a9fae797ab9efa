//! The client APIs, each of which adds rules to SPIR-V's own.

use std::{fmt, str::FromStr};

use spirv::{Capability, Op};

use super::decode::HEADER_WORDS;

/// Where a module is meant to run. It parses from, and displays as, the name that `spirv-val --target-env` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Environment {
    /// Vulkan 1.*n*, for *n* up to 4.
    Vulkan(u8),
    /// SPIR-V 1.*n*, for *n* up to 6, with no client API. This suits a library that is yet to be linked.
    Universal(u8),
    /// Any version of OpenCL. Runtimes load later versions of SPIR-V than their specification asks, so all pass.
    OpenCl,
}

impl Environment {
    /// Guesses from a module's capabilities: OpenCL for kernels, no client API for libraries, and else Vulkan 1.3,
    /// which takes every version of SPIR-V.
    pub fn infer(words: &[u32]) -> Self {
        let (pairs, _) = words.get(HEADER_WORDS..).unwrap_or_default().as_chunks();
        let declarations = pairs.iter().take_while(|[first, _]| *first == 2 << 16 | Op::Capability as u32);
        let declares = |capability| declarations.clone().any(|[_, declared]| *declared == capability as u32);
        if declares(Capability::Kernel) {
            Self::OpenCl
        } else if declares(Capability::Linkage) {
            Self::Universal(6)
        } else {
            Self::Vulkan(3)
        }
    }

    /// The minor number of the latest SPIR-V that it takes.
    pub(super) fn latest_version(self) -> u8 {
        match self {
            Self::Vulkan(0) => 0,
            Self::Vulkan(1) => 3,
            Self::Vulkan(2) => 5,
            Self::Vulkan(_) | Self::OpenCl => 6,
            Self::Universal(minor) => minor,
        }
    }
}

impl FromStr for Environment {
    type Err = UnknownEnvironment;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let minor = |prefix, latest| name.strip_prefix(prefix)?.parse().ok().filter(|&minor: &u8| minor <= latest);
        let opencl = matches!(name.strip_prefix("opencl"), Some("" | "1.2" | "2.0" | "2.1" | "2.2" | "3.0"));
        (minor("vulkan1.", 4).map(Self::Vulkan))
            .or(minor("spv1.", 6).map(Self::Universal))
            .or(opencl.then_some(Self::OpenCl))
            .ok_or_else(|| UnknownEnvironment(name.to_owned()))
    }
}

/// A name that no [`Environment`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownEnvironment(String);

impl fmt::Display for UnknownEnvironment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` is none of vulkan1.0 to vulkan1.4, spv1.0 to spv1.6, and opencl", self.0)
    }
}

impl std::error::Error for UnknownEnvironment {}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Vulkan(minor) => write!(f, "vulkan1.{minor}"),
            Self::Universal(minor) => write!(f, "spv1.{minor}"),
            Self::OpenCl => f.write_str("opencl2.2"),
        }
    }
}
