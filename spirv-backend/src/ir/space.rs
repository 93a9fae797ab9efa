//! The address spaces of LLVM's SPIR-V target.

use spirv::StorageClass;

pub const FUNCTION: u32 = 0;
pub const GLOBAL: u32 = 1;
pub const CONSTANT: u32 = 2;
pub const WORKGROUP: u32 = 3;
pub const GENERIC: u32 = 4;
const DEVICE_ONLY: u32 = 5;
const HOST_ONLY: u32 = 6;
pub const INPUT: u32 = 7;
pub const OUTPUT: u32 = 8;
pub const PRIVATE: u32 = 10;
pub const STORAGE_BUFFER: u32 = 11;
pub const UNIFORM: u32 = 12;
pub const PUSH_CONSTANT: u32 = 13;

/// The spaces of a shader that no other invocation sees.
pub const PER_INVOCATION: [u32; 2] = [FUNCTION, PRIVATE];
pub const IN_KERNELS: [u32; 7] = [FUNCTION, GLOBAL, CONSTANT, WORKGROUP, GENERIC, DEVICE_ONLY, HOST_ONLY];

const STORAGE_CLASSES: [(u32, StorageClass); 13] = [
    (FUNCTION, StorageClass::Function),
    (GLOBAL, StorageClass::CrossWorkgroup),
    (CONSTANT, StorageClass::UniformConstant),
    (WORKGROUP, StorageClass::Workgroup),
    (GENERIC, StorageClass::Generic),
    (DEVICE_ONLY, StorageClass::CrossWorkgroup),
    (HOST_ONLY, StorageClass::CrossWorkgroup),
    (INPUT, StorageClass::Input),
    (OUTPUT, StorageClass::Output),
    (PRIVATE, StorageClass::Private),
    (STORAGE_BUFFER, StorageClass::StorageBuffer),
    (UNIFORM, StorageClass::Uniform),
    (PUSH_CONSTANT, StorageClass::PushConstant),
];

pub fn storage_class(space: u32) -> Option<StorageClass> {
    STORAGE_CLASSES.iter().find(|&&(known, _)| known == space).map(|&(_, class)| class)
}

pub fn of_class(class: StorageClass) -> u32 {
    STORAGE_CLASSES.iter().find(|&&(_, known)| known == class).map_or(FUNCTION, |&(space, _)| space)
}
