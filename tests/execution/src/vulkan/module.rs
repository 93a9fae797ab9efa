//! A module as a pass takes it.

use std::ffi::{CStr, CString};

use ash::vk::ShaderStageFlags as Stage;
use spirv::{ExecutionModel as Model, Op};
use spirv_backend::Compiled;
use spirv_backend::reflection::Reflection;

/// SPIR-V, with all that the device is to offer it.
#[derive(Clone)]
pub struct Module {
    pub(crate) words: Vec<u32>,
    pub(super) vulkan_minor: u8,
    /// As Vulkan names them.
    pub features: Vec<String>,
    pub(super) extensions: Vec<String>,
    /// Empty for a module that came as words.
    pub(super) reflection: Reflection,
    /// Another compiler has rewritten it, so the layer's complaints would not be about us.
    pub(crate) is_translated: bool,
}

impl From<Compiled> for Module {
    fn from(compiled: Compiled) -> Self {
        let requirements = &compiled.reflection.requirements;
        let (_, minor) = requirements.vulkan_version.expect("this is no module for Vulkan");
        let module = Self::new(&compiled.words, minor, &requirements.device_features, &requirements.device_extensions);
        Self { reflection: compiled.reflection, ..module }
    }
}

impl Module {
    /// A module from anywhere, such as a build script's `SPIRV` with its `REQUIREMENTS`.
    pub fn new(words: &[u32], vulkan_minor: u8, features: &[&str], extensions: &[&str]) -> Self {
        Self {
            words: words.to_vec(),
            vulkan_minor,
            features: features.iter().map(|name| name.to_string()).collect(),
            extensions: extensions.iter().map(|name| name.to_string()).collect(),
            reflection: Reflection::default(),
            is_translated: false,
        }
    }

    /// How many instructions have this opcode.
    pub fn count(&self, opcode: Op) -> usize {
        self.instructions(opcode).len()
    }

    /// The operands of each instruction with this opcode.
    fn instructions(&self, opcode: Op) -> Vec<&[u32]> {
        let mut found = Vec::new();
        let mut rest = &self.words[5..];
        while let Some(&first) = rest.first() {
            let instruction = rest.split_off(..(first >> 16) as usize).unwrap();
            if first & 0xffff == opcode as u32 {
                found.push(&instruction[1..]);
            }
        }
        found
    }

    /// The only entry point, or else the one of this name.
    pub(super) fn entry_point(&self, name: &CStr) -> (Stage, CString) {
        let all = self.instructions(Op::EntryPoint);
        let chosen = all.iter().find(|operands| all.len() == 1 || string(&operands[2..]) == name);
        let operands = chosen.unwrap_or_else(|| panic!("no entry point is named {name:?}"));
        (stage(Model::from_u32(operands[0]).unwrap()), string(&operands[2..]).to_owned())
    }

    pub(crate) fn prints(&self) -> bool {
        self.instructions(Op::ExtInstImport).iter().any(|operands| string(&operands[1..]) == c"NonSemantic.DebugPrintf")
    }
}

fn string(words: &[u32]) -> &CStr {
    CStr::from_bytes_until_nul(bytemuck::cast_slice(words)).unwrap()
}

fn stage(model: Model) -> Stage {
    match model {
        Model::Vertex => Stage::VERTEX,
        Model::TessellationControl => Stage::TESSELLATION_CONTROL,
        Model::TessellationEvaluation => Stage::TESSELLATION_EVALUATION,
        Model::Geometry => Stage::GEOMETRY,
        Model::Fragment => Stage::FRAGMENT,
        Model::GLCompute => Stage::COMPUTE,
        Model::TaskEXT => Stage::TASK_EXT,
        Model::MeshEXT => Stage::MESH_EXT,
        Model::RayGenerationKHR => Stage::RAYGEN_KHR,
        Model::IntersectionKHR => Stage::INTERSECTION_KHR,
        Model::AnyHitKHR => Stage::ANY_HIT_KHR,
        Model::ClosestHitKHR => Stage::CLOSEST_HIT_KHR,
        Model::MissKHR => Stage::MISS_KHR,
        Model::CallableKHR => Stage::CALLABLE_KHR,
        Model::Kernel | Model::TaskNV | Model::MeshNV => panic!("the harness cannot run {model:?}"),
    }
}
