//! The words of `#[spirv]`, and SPIR-V's for them.

use syn::Error;

use crate::arguments::{Argument, Extent};

/// Each stage and its execution model.
pub const STAGES: &[(&str, &str)] = &[
    ("compute", "GLCompute"),
    ("vertex", "Vertex"),
    ("tessellation_control", "TessellationControl"),
    ("tessellation_evaluation", "TessellationEvaluation"),
    ("geometry", "Geometry"),
    ("fragment", "Fragment"),
    ("task_ext", "TaskEXT"),
    ("mesh_ext", "MeshEXT"),
    ("ray_generation", "RayGenerationKHR"),
    ("intersection", "IntersectionKHR"),
    ("any_hit", "AnyHitKHR"),
    ("closest_hit", "ClosestHitKHR"),
    ("miss", "MissKHR"),
    ("callable", "CallableKHR"),
];

/// What follows the name of a mode or a decoration.
#[derive(Clone, Copy)]
pub enum Operands {
    Nothing,
    Number,
    /// One to three numbers, or names of specialisation constants, in parentheses.
    Size,
}
use Operands::{Nothing, Number, Size};

/// The stages that have a mode. Empty stands for all.
pub type Stages = &'static [&'static str];
const ALL: Stages = &[];
const FRAGMENT: Stages = &["fragment"];
const GEOMETRY: Stages = &["geometry"];
const TESSELLATION: Stages = &["tessellation_control", "tessellation_evaluation"];
const TESSELLATION_AND_GEOMETRY: Stages = &["tessellation_control", "tessellation_evaluation", "geometry"];
const WITH_VERTICES: Stages = &["tessellation_control", "tessellation_evaluation", "geometry", "mesh_ext"];
const MESH: Stages = &["mesh_ext"];
pub const WITH_WORKGROUPS: Stages = &["compute", "task_ext", "mesh_ext"];

pub const MODES: &[(&str, (&str, Operands, Stages))] = &[
    ("threads", ("LocalSize", Size, WITH_WORKGROUPS)),
    ("derivative_group_quads_nv", ("DerivativeGroupQuadsKHR", Nothing, WITH_WORKGROUPS)),
    ("derivative_group_linear_nv", ("DerivativeGroupLinearKHR", Nothing, WITH_WORKGROUPS)),
    ("origin_upper_left", ("OriginUpperLeft", Nothing, FRAGMENT)),
    ("early_fragment_tests", ("EarlyFragmentTests", Nothing, FRAGMENT)),
    ("depth_replacing", ("DepthReplacing", Nothing, FRAGMENT)),
    ("depth_greater", ("DepthGreater", Nothing, FRAGMENT)),
    ("depth_less", ("DepthLess", Nothing, FRAGMENT)),
    ("depth_unchanged", ("DepthUnchanged", Nothing, FRAGMENT)),
    ("post_depth_coverage", ("PostDepthCoverage", Nothing, FRAGMENT)),
    ("stencil_ref_replacing_ext", ("StencilRefReplacingEXT", Nothing, FRAGMENT)),
    ("pixel_interlock_ordered_ext", ("PixelInterlockOrderedEXT", Nothing, FRAGMENT)),
    ("pixel_interlock_unordered_ext", ("PixelInterlockUnorderedEXT", Nothing, FRAGMENT)),
    ("sample_interlock_ordered_ext", ("SampleInterlockOrderedEXT", Nothing, FRAGMENT)),
    ("sample_interlock_unordered_ext", ("SampleInterlockUnorderedEXT", Nothing, FRAGMENT)),
    ("shading_rate_interlock_ordered_ext", ("ShadingRateInterlockOrderedEXT", Nothing, FRAGMENT)),
    ("shading_rate_interlock_unordered_ext", ("ShadingRateInterlockUnorderedEXT", Nothing, FRAGMENT)),
    ("require_full_quads", ("RequireFullQuadsKHR", Nothing, FRAGMENT)),
    ("quad_derivatives", ("QuadDerivativesKHR", Nothing, FRAGMENT)),
    ("spacing_equal", ("SpacingEqual", Nothing, TESSELLATION)),
    ("spacing_fraction_even", ("SpacingFractionalEven", Nothing, TESSELLATION)),
    ("spacing_fraction_odd", ("SpacingFractionalOdd", Nothing, TESSELLATION)),
    ("vertex_order_cw", ("VertexOrderCw", Nothing, TESSELLATION)),
    ("vertex_order_ccw", ("VertexOrderCcw", Nothing, TESSELLATION)),
    ("point_mode", ("PointMode", Nothing, TESSELLATION)),
    ("quads", ("Quads", Nothing, TESSELLATION)),
    ("isolines", ("Isolines", Nothing, TESSELLATION)),
    ("triangles", ("Triangles", Nothing, TESSELLATION_AND_GEOMETRY)),
    ("invocations", ("Invocations", Number, GEOMETRY)),
    ("input_points", ("InputPoints", Nothing, GEOMETRY)),
    ("input_lines", ("InputLines", Nothing, GEOMETRY)),
    ("input_lines_adjacency", ("InputLinesAdjacency", Nothing, GEOMETRY)),
    ("input_triangles_adjacency", ("InputTrianglesAdjacency", Nothing, GEOMETRY)),
    ("output_vertices", ("OutputVertices", Number, WITH_VERTICES)),
    ("output_points", ("OutputPoints", Nothing, &["geometry", "mesh_ext"])),
    ("output_line_strip", ("OutputLineStrip", Nothing, GEOMETRY)),
    ("output_triangle_strip", ("OutputTriangleStrip", Nothing, GEOMETRY)),
    ("output_lines_ext", ("OutputLinesEXT", Nothing, MESH)),
    ("output_triangles_ext", ("OutputTrianglesEXT", Nothing, MESH)),
    ("output_primitives_ext", ("OutputPrimitivesEXT", Number, MESH)),
    ("maximally_reconverges", ("MaximallyReconvergesKHR", Nothing, ALL)),
    ("xfb", ("Xfb", Nothing, &["vertex", "tessellation_evaluation", "geometry"])),
    ("denorm_preserve", ("DenormPreserve", Number, ALL)),
    ("denorm_flush_to_zero", ("DenormFlushToZero", Number, ALL)),
    ("signed_zero_inf_nan_preserve", ("SignedZeroInfNanPreserve", Number, ALL)),
    ("rounding_mode_rte", ("RoundingModeRTE", Number, ALL)),
    ("rounding_mode_rtz", ("RoundingModeRTZ", Number, ALL)),
];

/// Where a parameter lives.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// A variable of that storage class.
    Variable(&'static str),
    StorageBuffer,
    UniformBuffer,
    /// An image, a sampler or an acceleration structure.
    Handle,
    SpecConstant,
}
use Class::Variable;
pub const INPUT: Class = Variable("Input");
pub const OUTPUT: Class = Variable("Output");
pub const WORKGROUP: Class = Variable("Workgroup");
pub const PRIVATE: Class = Variable("Private");

impl Class {
    pub fn is_read_only(self) -> bool {
        match self {
            Variable(class) => ["Input", "PushConstant", "ShaderRecordBufferKHR"].contains(&class),
            class => class != Class::StorageBuffer,
        }
    }

    pub fn is_buffer(self) -> bool {
        matches!(self, Class::StorageBuffer | Class::UniformBuffer)
    }

    pub fn is_descriptor(self) -> bool {
        self.is_buffer() || self == Class::Handle
    }
}

pub const CLASSES: &[(&str, Class)] = &[
    ("input", INPUT),
    ("output", OUTPUT),
    ("workgroup", WORKGROUP),
    ("private", PRIVATE),
    ("push_constant", Variable("PushConstant")),
    ("ray_payload", Variable("RayPayloadKHR")),
    ("incoming_ray_payload", Variable("IncomingRayPayloadKHR")),
    ("callable_data", Variable("CallableDataKHR")),
    ("incoming_callable_data", Variable("IncomingCallableDataKHR")),
    ("hit_attribute", Variable("HitAttributeKHR")),
    ("shader_record_buffer", Variable("ShaderRecordBufferKHR")),
    ("task_payload_workgroup_ext", Variable("TaskPayloadWorkgroupEXT")),
    ("storage_buffer", Class::StorageBuffer),
    ("uniform", Class::UniformBuffer),
    ("uniform_constant", Class::Handle),
    ("spec_constant", Class::SpecConstant),
];

/// The parameters that a decoration is for, in words and as a test.
pub type Bearers = (&'static str, fn(Class) -> bool);
pub const VARYINGS: Bearers = ("an input or an output", |class| class == INPUT || class == OUTPUT);
const INPUTS: Bearers = ("an input", |class| class == INPUT);
const IMAGES: Bearers = ("a subpass input", |class| class == Class::Handle);
const OUTPUTS: Bearers = ("an output", |class| class == OUTPUT);
const DESCRIPTORS: Bearers = ("a buffer, an image or another resource", Class::is_descriptor);

pub const DECORATIONS: &[(&str, (&str, Operands, Bearers))] = &[
    ("descriptor_set", ("DescriptorSet", Number, DESCRIPTORS)),
    ("binding", ("Binding", Number, DESCRIPTORS)),
    ("location", ("Location", Number, VARYINGS)),
    ("component", ("Component", Number, VARYINGS)),
    ("index", ("Index", Number, OUTPUTS)),
    ("flat", ("Flat", Nothing, VARYINGS)),
    ("no_perspective", ("NoPerspective", Nothing, VARYINGS)),
    ("centroid", ("Centroid", Nothing, VARYINGS)),
    ("sample", ("Sample", Nothing, VARYINGS)),
    ("invariant", ("Invariant", Nothing, OUTPUTS)),
    ("patch", ("Patch", Nothing, VARYINGS)),
    ("per_primitive_ext", ("PerPrimitiveEXT", Nothing, VARYINGS)),
    ("per_vertex", ("PerVertexKHR", Nothing, INPUTS)),
    ("stream", ("Stream", Number, OUTPUTS)),
    ("xfb_buffer", ("XfbBuffer", Number, OUTPUTS)),
    ("xfb_stride", ("XfbStride", Number, OUTPUTS)),
    ("xfb_offset", ("Offset", Number, OUTPUTS)),
    ("input_attachment_index", ("InputAttachmentIndex", Number, IMAGES)),
];

/// A built-in is written in snake case, such as `frag_coord` and `frag_size_ext`. The suffix `KHR` is left out.
const BUILT_INS: &str = "
    Position PointSize ClipDistance CullDistance VertexIndex InstanceIndex BaseVertex BaseInstance DrawIndex
    PrimitiveId Layer ViewportIndex DeviceIndex ViewIndex PrimitiveShadingRateKHR ShadingRateKHR
    FragCoord PointCoord FrontFacing SampleId SamplePosition SampleMask FragDepth HelperInvocation
    FragStencilRefEXT FullyCoveredEXT FragSizeEXT FragInvocationCountEXT BaryCoordKHR BaryCoordNoPerspKHR
    NumWorkgroups WorkgroupId LocalInvocationId GlobalInvocationId LocalInvocationIndex
    SubgroupSize NumSubgroups SubgroupId SubgroupLocalInvocationId
    SubgroupEqMask SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask
    InvocationId PatchVertices TessLevelOuter TessLevelInner TessCoord
    PrimitivePointIndicesEXT PrimitiveLineIndicesEXT PrimitiveTriangleIndicesEXT CullPrimitiveEXT
    LaunchIdKHR LaunchSizeKHR InstanceId InstanceCustomIndexKHR RayGeometryIndexKHR IncomingRayFlagsKHR CullMaskKHR
    WorldRayOriginKHR WorldRayDirectionKHR ObjectRayOriginKHR ObjectRayDirectionKHR RayTminKHR RayTmaxKHR
    ObjectToWorldKHR WorldToObjectKHR HitKindKHR HitTriangleVertexPositionsKHR
    BaryCoordNoPerspAMD BaryCoordNoPerspCentroidAMD BaryCoordNoPerspSampleAMD
    BaryCoordSmoothAMD BaryCoordSmoothCentroidAMD BaryCoordSmoothSampleAMD BaryCoordPullModelAMD
    ViewportMaskNV SecondaryPositionNV SecondaryViewportMaskNV PositionPerViewNV ViewportMaskPerViewNV
    WarpsPerSMNV SMCountNV WarpIDNV SMIDNV
";

const BUILT_IN_ALIASES: &[(&str, &str)] =
    &[("bary_coord_nv", "BaryCoordKHR"), ("bary_coord_no_persp_nv", "BaryCoordNoPerspKHR")];

/// Words that rust-gpu has, and that no valid Vulkan shader can use.
const NOT_IN_VULKAN: &str = "
    origin_lower_left pixel_center_integer vertex_id cross_workgroup generic atomic_counter function image
    physical_storage_buffer vec_type_hint contraction_off initializer finalizer subgroups_per_workgroup
    subgroups_per_workgroup_id local_size_hint_x local_size_hint_y local_size_hint_z local_size_hint_id
";

pub fn find<T: Copy>(table: &[(&str, T)], argument: &Argument) -> Option<T> {
    table.iter().find(|(name, _)| argument.name == name).map(|(_, meaning)| *meaning)
}

/// Whether `snake_case` is `camel_case` with other capitals, and with underscores.
pub fn is_spelling_of(snake_case: &str, camel_case: &str) -> bool {
    snake_case.replace('_', "").eq_ignore_ascii_case(camel_case)
}

pub fn built_in(argument: &Argument) -> Option<&'static str> {
    let name = argument.name.to_string();
    let is_named = |built_in: &&str| is_spelling_of(&name, built_in.trim_end_matches("KHR"));
    BUILT_INS.split_whitespace().find(is_named).or_else(|| find(BUILT_IN_ALIASES, argument))
}

/// The error for a word that is not `expected`.
pub fn unknown(argument: &Argument, expected: &str) -> Error {
    if NOT_IN_VULKAN.split_whitespace().any(|name| argument.name == name) {
        return argument.error("is not allowed in a Vulkan shader's interface");
    }
    argument.error(&format!("is not {expected}"))
}

/// A symbol's word for a mode or a decoration: its name, with any operands after `=`.
pub fn word(name: &str, operands: Operands, argument: &Argument) -> syn::Result<String> {
    match operands {
        Nothing => Ok(name.to_owned()),
        Number => Ok(format!("{name}={}", argument.number()?)),
        Size => {
            let mut size = argument.sizes()?;
            if !(1..=3).contains(&size.len()) || size.contains(&Extent::Fixed(0)) {
                return Err(argument.error("takes one to three sizes above zero, as in `threads(8, 8)`"));
            }
            size.resize(3, Extent::Fixed(1));
            Ok(format!("{name}={},{},{}", size[0], size[1], size[2]))
        }
    }
}
