//! Collects what the module needs, each with its first cause, and works out versions, extensions and features.

use spirv::Capability;

use super::Emitter;
use super::capabilities::{DEPENDENCIES, Extensions, OPTIONAL, SUBGROUP_OPERATIONS, UNIVERSAL};
use crate::diagnostic::{Fallible, Position, fault};
use crate::reflection::Requirements;
use crate::target::Platform;
use crate::{Options, naga};

/// A device feature's name, which may be empty, and the extensions that bring it.
type Feature = (&'static str, Extensions);

#[derive(Default)]
pub struct Needs {
    capabilities: Vec<(Capability, Position)>,
    /// Device features that no capability stands for.
    features: Vec<Feature>,
    properties: Vec<String>,
    /// The opcodes whose grammar has been consulted.
    pub opcodes: Vec<spirv::Op>,
}

fn row(capability: Capability) -> Option<&'static (Capability, &'static str, Extensions)> {
    OPTIONAL.iter().find(|row| row.0 == capability)
}

impl Emitter<'_> {
    pub(super) fn require(&mut self, capability: Capability) {
        if !self.needs.has(capability) {
            self.needs.capabilities.push((capability, self.at));
        }
    }

    /// The grammar lists alternatives, of which one is enough.
    pub(super) fn require_any(&mut self, what: &dyn std::fmt::Debug, alternatives: &[Capability]) {
        if alternatives.is_empty() || alternatives.iter().any(|&capability| self.needs.has(capability)) {
            return;
        }
        let kernel = self.cx.platform.is_opencl();
        let is_known = |&&needed: &&Capability| {
            !matches!(needed, Capability::Kernel | Capability::Shader)
                && (kernel || UNIVERSAL.contains(&needed) || row(needed).is_some())
        };
        match alternatives.iter().find(is_known) {
            Some(&capability) => self.require(capability),
            None => self.fail(fault!(
                "{what:?} needs the capability {:?}, which is not supported for this target",
                alternatives[0]
            )),
        }
    }

    pub(super) fn require_feature(&mut self, feature: &'static str, extensions: Extensions) {
        if !self.needs.features.contains(&(feature, extensions)) {
            self.needs.features.push((feature, extensions));
        }
    }
}

impl Needs {
    pub fn add_property(&mut self, property: String) {
        if !self.properties.contains(&property) {
            self.properties.push(property);
        }
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.iter().any(|known| known.0 == capability)
    }

    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        self.capabilities.iter().map(|known| known.0)
    }

    pub fn requirements(&self, platform: Platform, options: &Options) -> Fallible<Requirements> {
        let mut minor = platform.spirv_minor.unwrap_or(0);
        let mut wanted = self.features.clone();
        let is_vulkan = !platform.is_opencl();
        for &(capability, at) in &self.capabilities {
            if platform.is_wgpu() && !naga::limits::CAPABILITIES.contains(&capability) {
                return Err(naga::limits::lacks(format_args!("the capability {capability:?}")).at(at));
            }
            // Every pointer of a kernel points to bytes.
            let is_universal =
                UNIVERSAL.contains(&capability) || platform.is_opencl() && capability == Capability::Int8;
            if !is_universal && options.allowed_capabilities.is_some() && !options.allows(&format!("{capability:?}")) {
                let fault = fault!("this needs the capability {capability:?}, which is not allowed");
                return Err(fault.help("add it to `allowed-capabilities`, or do without it").at(at));
            }
            let Some(&(_, feature, extensions @ ((extension, since), _))) = row(capability) else { continue };
            if extension.is_empty() && since > minor && platform.spirv_minor.is_some() {
                return Err(
                    fault!("this needs {capability:?} from SPIR-V 1.{since}, and the target is 1.{minor}").at(at)
                );
            }
            if is_vulkan && minor < 4 && [Capability::MeshShadingEXT, Capability::RayTracingKHR].contains(&capability) {
                let fault =
                    fault!("this needs {capability:?}, which comes with SPIR-V 1.4, and the target is 1.{minor}");
                return Err(fault.help("compile for Vulkan 1.2 or later").at(at));
            }
            minor = if extension.is_empty() { minor.max(since) } else { minor };
            wanted.push((feature, extensions));
        }

        for (extension, needed) in DEPENDENCIES {
            if wanted.iter().any(|&(_, (_, (name, _)))| name == *extension) {
                wanted.extend(needed.iter().copied());
            }
        }
        let operations = SUBGROUP_OPERATIONS.iter().filter(|&&(capability, _)| self.has(capability));
        let operations = operations.map(|(_, bit)| format!("subgroupSupportedOperations:{bit}"));
        let mut device_properties: Vec<_> = operations.chain(self.properties.clone()).filter(|_| is_vulkan).collect();
        device_properties.sort_unstable();
        let listed = |pick: &dyn Fn(&Feature) -> (&'static str, bool)| {
            let mut names: Vec<_> =
                wanted.iter().map(pick).filter(|&(name, due)| due && !name.is_empty()).map(|pair| pair.0).collect();
            names.sort_unstable();
            names.dedup();
            names
        };
        let mut capabilities: Vec<_> = self.capabilities().map(|capability| format!("{capability:?}")).collect();
        capabilities.sort_unstable();
        Ok(Requirements {
            spirv_version: (1, minor),
            vulkan_version: is_vulkan.then_some((1, platform.vulkan_minor)),
            capabilities,
            device_properties,
            is_for_wgpu: platform.is_wgpu(),
            wgpu_features: Vec::new(),
            spirv_extensions: listed(&|&(_, ((name, since), _))| (name, minor < since)),
            device_features: listed(&|&(feature, _)| (feature, is_vulkan)),
            device_extensions: listed(&|&(_, (_, (name, since)))| (name, is_vulkan && platform.vulkan_minor < since)),
            ..Requirements::default()
        })
    }
}
