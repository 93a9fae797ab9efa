//! What a module is compiled for.

use std::fmt;
use std::str::FromStr;

use crate::validate::Environment;

/// A Vulkan version, such as `vulkan1.2`, or an LLVM triple for SPIR-V, such as `spirv64-unknown-unknown`.
///
/// A Vulkan version applies to shaders and leaves OpenCL kernels as their files have them. A triple replaces the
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
pub(crate) enum Flavour {
    /// Vulkan: logical pointers and structured control flow.
    Shader,
    /// OpenCL: physical pointers and any control flow.
    Kernel { pointer_bits: u32 },
}

const ARCHITECTURES: [(&str, Flavour); 5] = [
    ("spirv64", Flavour::Kernel { pointer_bits: 64 }),
    ("spirv32", Flavour::Kernel { pointer_bits: 32 }),
    ("spirv", Flavour::Shader),
    ("spir64", Flavour::Kernel { pointer_bits: 64 }),
    ("spir", Flavour::Kernel { pointer_bits: 32 }),
];

/// The newest SPIR-V that each Vulkan version loads, by minor versions.
const SPIRV_OF_VULKAN: [(u8, u8); 4] = [(1, 3), (2, 5), (3, 6), (4, 6)];
const DEFAULT_VULKAN: u8 = 3;

fn minor_version(text: &str) -> Option<u8> {
    text.strip_prefix("1.")?.parse().ok()
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut target =
            Self { text: text.into(), flavour: None, spirv_minor: None, vulkan_minor: None, library: None };
        let mut components = text.split('-');
        if !text.starts_with("vulkan") {
            let architecture = components.next().unwrap_or_default();
            let known =
                ARCHITECTURES.iter().find_map(|&(name, flavour)| Some((architecture.strip_prefix(name)?, flavour)));
            let Some((version, flavour)) = known else {
                return Err(format!("`{text}` is neither a SPIR-V triple nor a Vulkan version such as `vulkan1.3`"));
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

/// A target with every choice made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Platform {
    pub flavour: Flavour,
    /// Kernels without one get the oldest version that has all that they use.
    pub spirv_minor: Option<u8>,
    pub vulkan_minor: u8,
    /// Whether functions are exported and imported.
    pub linkage: bool,
}

impl Platform {
    /// The option decides, then the file's triple, then the default.
    pub fn choose(option: Option<&Target>, file: Option<&Target>) -> Self {
        let flavour = option.and_then(|t| t.flavour).or(file.and_then(|t| t.flavour)).unwrap_or(Flavour::Shader);
        if flavour != Flavour::Shader {
            let spirv_minor = option.filter(|t| t.is_triple()).or(file).and_then(|t| t.spirv_minor);
            return Self { flavour, spirv_minor, vulkan_minor: 0, linkage: true };
        }
        let (vulkan, spirv) = option.or(file).map_or((None, None), |t| (t.vulkan_minor, t.spirv_minor));
        let loading = |spirv| SPIRV_OF_VULKAN.iter().find(|row| row.1 >= spirv).map(|row| row.0);
        let vulkan_minor = vulkan.or(spirv.and_then(loading)).unwrap_or(DEFAULT_VULKAN);
        let newest = SPIRV_OF_VULKAN[usize::from(vulkan_minor) - 1].1;
        Self {
            flavour,
            spirv_minor: Some(spirv.unwrap_or(newest).clamp(SPIRV_OF_VULKAN[0].1, newest)),
            vulkan_minor,
            linkage: option.and_then(|t| t.library).or(file.and_then(|t| t.library)).unwrap_or(false),
        }
    }

    pub fn is_kernel(self) -> bool {
        self.flavour != Flavour::Shader
    }

    pub fn has_spirv(self, minor: u8) -> bool {
        self.spirv_minor.is_some_and(|own| own >= minor)
    }

    /// Vulkan has nothing beyond the device.
    pub fn memory_scope(self, scope: spirv::Scope) -> spirv::Scope {
        if scope == spirv::Scope::CrossDevice && !self.is_kernel() { spirv::Scope::Device } else { scope }
    }

    pub fn environment(self) -> Environment {
        match self.spirv_minor {
            _ if self.is_kernel() => Environment::OpenCl,
            Some(minor) if self.linkage => Environment::Universal(minor),
            _ => Environment::Vulkan(self.vulkan_minor),
        }
    }
}
