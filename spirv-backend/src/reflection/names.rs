//! The names by which files, generated code and messages know the kinds of thing. Other programs depend on them.

use super::{ArgumentKind, BlockKind, DescriptorKind, Rate, Stage};

macro_rules! names {
    ($kind:ident { $($variant:ident => $name:literal,)* }) => {
        impl $kind {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in JSON and in generated code.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

names!(Stage {
    Vertex => "Vertex",
    TessellationControl => "TessellationControl",
    TessellationEvaluation => "TessellationEvaluation",
    Geometry => "Geometry",
    Task => "Task",
    Mesh => "Mesh",
    Fragment => "Fragment",
    Compute => "Compute",
    RayGeneration => "RayGeneration",
    Intersection => "Intersection",
    AnyHit => "AnyHit",
    ClosestHit => "ClosestHit",
    Miss => "Miss",
    Callable => "Callable",
    Kernel => "Kernel",
});

names!(Rate {
    Vertex => "Vertex",
    Patch => "Patch",
    Primitive => "Primitive",
});

names!(BlockKind {
    TaskPayload => "TaskPayload",
    RayPayload => "RayPayload",
    IncomingRayPayload => "IncomingRayPayload",
    HitAttribute => "HitAttribute",
    CallableData => "CallableData",
    IncomingCallableData => "IncomingCallableData",
    ShaderRecord => "ShaderRecord",
});

names!(DescriptorKind {
    Sampler => "Sampler",
    CombinedImageSampler => "CombinedImageSampler",
    SampledImage => "SampledImage",
    StorageImage => "StorageImage",
    UniformTexelBuffer => "UniformTexelBuffer",
    StorageTexelBuffer => "StorageTexelBuffer",
    UniformBuffer => "UniformBuffer",
    StorageBuffer => "StorageBuffer",
    InputAttachment => "InputAttachment",
    AccelerationStructure => "AccelerationStructure",
});

impl ArgumentKind {
    /// Its name in JSON and in generated code.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Global => "Global",
            Self::Constant => "Constant",
            Self::Local => "Local",
            Self::Image => "Image",
            Self::Sampler => "Sampler",
            Self::Value { .. } => "Value",
        }
    }
}
