//! What a module is compiled for.

use std::fmt;
use std::str::FromStr;

use crate::validate::Environment;

/// A Vulkan version such as `vulkan1.2`, `wgpu`, or an LLVM triple for SPIR-V, such as `spirv64-unknown-unknown`.
///
/// A Vulkan version or `wgpu` applies to shaders and leaves OpenCL kernels as their files have them. A triple replaces the
/// file's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    text: String,
    flavour: Option<Flavour>,
    spirv_minor: Option<u8>,
    vulkan_minor: Option<u8>,
    library: Option<bool>,
}

/// SPIR-V's two dialects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flavour {
    /// Vulkan: logical pointers and structured control flow.
    Shader,
    /// OpenCL: physical pointers and any control flow.
    Kernel { pointer_bits: u32 },
}

const ARCHITECTURES: [(&str, Flavour); 6] = [
    ("wasm32", Flavour::Shader),
    ("spirv64", Flavour::Kernel { pointer_bits: 64 }),
    ("spirv32", Flavour::Kernel { pointer_bits: 32 }),
    ("spirv", Flavour::Shader),
    ("spir64", Flavour::Kernel { pointer_bits: 64 }),
    ("spir", Flavour::Kernel { pointer_bits: 32 }),
];

/// The newest SPIR-V that each Vulkan version loads, by minor versions.
const SPIRV_OF_VULKAN: [(u8, u8); 4] = [(1, 3), (2, 5), (3, 6), (4, 6)];
const DEFAULT_VULKAN: u8 = 3;
const WGPU: &str = "wgpu";

fn minor_version(text: &str) -> Option<u8> {
    text.strip_prefix("1.")?.parse().ok()
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut target =
            Self { text: text.into(), flavour: None, spirv_minor: None, vulkan_minor: None, library: None };
        if text == WGPU {
            return Ok(Self { vulkan_minor: Some(1), ..target });
        }
        let mut components = text.split('-');
        if !text.starts_with("vulkan") {
            let architecture = components.next().unwrap_or_default();
            let known =
                ARCHITECTURES.iter().find_map(|&(name, flavour)| Some((architecture.strip_prefix(name)?, flavour)));
            let Some((version, flavour)) = known else {
                return Err(format!(
                    "`{text}` is neither a SPIR-V triple, `wgpu`, nor a Vulkan version such as `vulkan1.3`"
                ));
            };
            target.flavour = Some(flavour);
            if !version.is_empty() {
                let minor = minor_version(version.trim_start_matches('v')).filter(|&minor| minor <= 6);
                target.spirv_minor = Some(minor.ok_or(format!("`{architecture}` names no SPIR-V from 1.0 to 1.6"))?);
            }
        }
        for component in components {
            if let Some(version) = component.strip_prefix("vulkan") {
                target.flavour = target.flavour.and(Some(Flavour::Shader));
                if !version.is_empty() || target.flavour.is_none() {
                    let minor = minor_version(version).filter(|minor| (1..=4).contains(minor));
                    target.vulkan_minor = Some(minor.ok_or(format!("`{component}` names no Vulkan from 1.1 to 1.4"))?);
                }
            } else if ["library", "compute", "vertex", "pixel"].contains(&component) {
                target.library = Some(component == "library");
            }
        }
        Ok(target)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Target {
    /// Whether the file's own triple has no say.
    pub(crate) fn is_triple(&self) -> bool {
        self.flavour.is_some()
    }
}

/// Whose rules the module obeys, and whose built-in functions and resources the input may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Api {
    Vulkan,
    /// The part of Vulkan that naga reads, and can write for every system that wgpu runs on.
    Wgpu,
    OpenCl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pointers {
    /// A pointer is a path into one variable, so the compiler must find out which.
    Logical,
    /// A pointer is an address.
    Physical { bits: u32 },
}

/// The extended instruction set for `sin` and its like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Maths {
    Glsl,
    OpenCl,
}

/// A target with every choice made. A pass asks for the one property that it depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Platform {
    api: Api,
    maths: Maths,
    pub pointers: Pointers,
    /// Otherwise every call is inlined.
    pub keeps_calls: bool,
    /// Otherwise control flow must be structured.
    pub allows_any_flow: bool,
    /// Whether integers of 8, 16 and 64 bits cost nothing to ask for.
    pub has_every_integer: bool,
    /// Whether vectors may have 8 or 16 lanes.
    pub has_long_vectors: bool,
    /// Kernels without one get the oldest version that has all that they use.
    pub spirv_minor: Option<u8>,
    pub vulkan_minor: u8,
    /// Whether functions are exported and imported.
    pub linkage: bool,
}

impl Default for Platform {
    fn default() -> Self {
        Self::choose(None, None)
    }
}

impl Platform {
    fn vulkan(vulkan_minor: u8, spirv_minor: u8, linkage: bool) -> Self {
        Self {
            api: Api::Vulkan,
            maths: Maths::Glsl,
            pointers: Pointers::Logical,
            keeps_calls: false,
            allows_any_flow: false,
            has_every_integer: false,
            has_long_vectors: false,
            spirv_minor: Some(spirv_minor),
            vulkan_minor,
            linkage,
        }
    }

    fn opencl(pointer_bits: u32, spirv_minor: Option<u8>) -> Self {
        Self {
            api: Api::OpenCl,
            maths: Maths::OpenCl,
            pointers: Pointers::Physical { bits: pointer_bits },
            keeps_calls: true,
            allows_any_flow: true,
            has_every_integer: true,
            has_long_vectors: true,
            spirv_minor,
            vulkan_minor: 0,
            linkage: true,
        }
    }
    /// The option decides, then the file's triple, then the default.
    pub fn choose(option: Option<&Target>, file: Option<&Target>) -> Self {
        let flavour = option.and_then(|t| t.flavour).or(file.and_then(|t| t.flavour)).unwrap_or(Flavour::Shader);
        if let Flavour::Kernel { pointer_bits } = flavour {
            let spirv_minor = option.filter(|t| t.is_triple()).or(file).and_then(|t| t.spirv_minor);
            return Self::opencl(pointer_bits, spirv_minor);
        }
        let (vulkan, spirv) = option.or(file).map_or((None, None), |t| (t.vulkan_minor, t.spirv_minor));
        let loading = |spirv| SPIRV_OF_VULKAN.iter().find(|row| row.1 >= spirv).map(|row| row.0);
        let vulkan_minor = vulkan.or(spirv.and_then(loading)).unwrap_or(DEFAULT_VULKAN);
        let newest = SPIRV_OF_VULKAN[usize::from(vulkan_minor) - 1].1;
        let spirv_minor = spirv.unwrap_or(newest).clamp(SPIRV_OF_VULKAN[0].1, newest);
        let linkage = option.and_then(|t| t.library).or(file.and_then(|t| t.library)).unwrap_or(false);
        let api = if option.or(file).is_some_and(|target| target.text == WGPU) { Api::Wgpu } else { Api::Vulkan };
        Self { api, ..Self::vulkan(vulkan_minor, spirv_minor, linkage) }
    }

    pub fn is_wgpu(self) -> bool {
        self.api == Api::Wgpu
    }

    pub fn is_opencl(self) -> bool {
        self.api == Api::OpenCl
    }

    pub fn has_opencl_maths(self) -> bool {
        self.maths == Maths::OpenCl
    }

    /// Whether no call at all remains, not even to another module.
    pub fn inlines_everything(self) -> bool {
        !self.has_physical_pointers() && !self.linkage
    }

    pub fn has_physical_pointers(self) -> bool {
        self.pointers != Pointers::Logical
    }

    pub fn has_spirv(self, minor: u8) -> bool {
        self.spirv_minor.is_some_and(|version| version >= minor)
    }

    /// Vulkan has nothing beyond the device, and GLSL's memory model has no queue families.
    pub fn memory_scope(self, scope: spirv::Scope) -> spirv::Scope {
        use spirv::Scope::{CrossDevice, Device, QueueFamily};
        if matches!(scope, CrossDevice | QueueFamily) && !self.is_opencl() { Device } else { scope }
    }

    pub fn environment(self) -> Environment {
        match self.spirv_minor {
            _ if self.is_opencl() => Environment::OpenCl,
            Some(minor) if self.linkage => Environment::Universal(minor),
            _ => Environment::Vulkan(self.vulkan_minor),
        }
    }
}
