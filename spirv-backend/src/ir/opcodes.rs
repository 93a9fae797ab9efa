//! The SPIR-V instructions that the compiler knows, by family, and what passes may assume of each family.

use spirv::{GlslStd450Op as G, Op as S, OpenclStd100Op as Cl};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The result follows from the operands, so equal instructions may be merged.
    None,
    /// The result depends on memory or on other invocations. The instruction may go if it is unused.
    Reads,
    /// The instruction stays.
    Writes,
}

#[derive(Clone, Copy)]
pub struct Facts {
    pub effect: Effect,
    /// Each lane of the result follows from the same lane of the vector operands.
    pub lanewise: bool,
    /// It matters which invocations execute the instruction together.
    pub convergent: bool,
    /// It takes only values and literals, so a program may call it as `__spirv_<name>` with no help from the passes.
    pub callable: bool,
}

pub const PURE: Facts = Facts { effect: Effect::None, lanewise: false, convergent: false, callable: false };
pub const LANEWISE: Facts = Facts { lanewise: true, ..PURE };
pub const READS: Facts = Facts { effect: Effect::Reads, ..PURE };
pub const WRITES: Facts = Facts { effect: Effect::Writes, ..PURE };

impl Facts {
    const fn callable(self) -> Self {
        Self { callable: true, ..self }
    }

    const fn convergent(self) -> Self {
        Self { convergent: true, ..self }
    }

    const fn lanewise(self) -> Self {
        Self { lanewise: true, ..self }
    }
}

macro_rules! families {
    ($($(#[$documentation:meta])* $family:ident: $facts:expr => [$($opcode:ident),* $(,)?];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Family {
            $($(#[$documentation])* $family,)*
            /// Nothing is assumed of an instruction that the table lacks.
            Unknown,
        }

        impl Family {
            pub fn of(opcode: S) -> Self {
                match opcode {
                    $($(S::$opcode)|* => Self::$family,)*
                    _ => Self::Unknown,
                }
            }

            pub fn facts(self) -> Facts {
                match self {
                    $(Self::$family => const { $facts },)*
                    Self::Unknown => WRITES,
                }
            }
        }
    };
}

families! {
    Composite: PURE => [VectorShuffle, CompositeConstruct, CompositeExtract, CompositeInsert, CopyObject];
    DynamicLane: PURE.callable() => [VectorExtractDynamic, VectorInsertDynamic];
    Bitcast: PURE => [Bitcast];
    PointerCast: LANEWISE => [
        ConvertPtrToU, ConvertUToPtr, PtrCastToGeneric, GenericCastToPtr, GenericCastToPtrExplicit,
    ];
    Conversion: LANEWISE.callable() => [
        ConvertFToU, ConvertFToS, ConvertSToF, ConvertUToF, UConvert, SConvert, FConvert, QuantizeToF16,
        SatConvertSToU, SatConvertUToS,
    ];
    IntegerArithmetic: LANEWISE.callable() => [
        SNegate, IAdd, ISub, IMul, UDiv, SDiv, UMod, SRem, SMod, ShiftRightLogical, ShiftRightArithmetic,
        ShiftLeftLogical, BitwiseOr, BitwiseXor, BitwiseAnd, Not, BitFieldInsert, BitFieldSExtract, BitFieldUExtract,
        BitReverse, BitCount,
    ];
    /// The result is a struct of two integers.
    ExtendedArithmetic: PURE.callable() => [IAddCarry, ISubBorrow, UMulExtended, SMulExtended];
    FloatArithmetic: LANEWISE.callable() => [FNegate, FAdd, FSub, FMul, FDiv, FRem, FMod, VectorTimesScalar];
    DotProduct: PURE.callable() => [Dot];
    Logical: LANEWISE.callable() => [Select, LogicalEqual, LogicalNotEqual, LogicalOr, LogicalAnd, LogicalNot];
    LaneTest: PURE.callable() => [Any, All];
    IntegerComparison: LANEWISE.callable() => [
        IEqual, INotEqual, UGreaterThan, SGreaterThan, UGreaterThanEqual, SGreaterThanEqual, ULessThan, SLessThan,
        ULessThanEqual, SLessThanEqual,
    ];
    FloatComparison: LANEWISE.callable() => [
        Ordered, Unordered, LessOrGreater, FOrdEqual, FUnordEqual, FOrdNotEqual, FUnordNotEqual, FOrdLessThan,
        FUnordLessThan, FOrdGreaterThan, FUnordGreaterThan, FOrdLessThanEqual, FUnordLessThanEqual,
        FOrdGreaterThanEqual, FUnordGreaterThanEqual,
    ];
    FloatTest: LANEWISE.callable() => [IsNan, IsInf, IsFinite, IsNormal, SignBitSet];
    Derivative: READS.lanewise().convergent().callable() => [
        DPdx, DPdy, Fwidth, DPdxFine, DPdyFine, FwidthFine, DPdxCoarse, DPdyCoarse, FwidthCoarse,
    ];
    MemoryRead: READS => [Load, AccessChain, ImageTexelPointer, ArrayLength];
    MemoryWrite: WRITES => [Store];
    Atomic: WRITES => [
        AtomicLoad, AtomicStore, AtomicExchange, AtomicCompareExchange, AtomicIAdd, AtomicISub, AtomicSMin, AtomicUMin,
        AtomicSMax, AtomicUMax, AtomicAnd, AtomicOr, AtomicXor,
    ];
    ControlBarrier: WRITES.convergent().callable() => [ControlBarrier];
    MemoryBarrier: WRITES.callable() => [MemoryBarrier];
    /// Joins an image with a sampler, or parts them.
    ImageHandle: READS.callable() => [SampledImage, Image];
    /// Takes its level of detail from the neighbouring pixels.
    ImplicitSample: READS.convergent().callable() => [
        ImageSampleImplicitLod, ImageSampleDrefImplicitLod, ImageSampleProjImplicitLod, ImageSampleProjDrefImplicitLod,
        ImageSparseSampleImplicitLod, ImageSparseSampleDrefImplicitLod,
    ];
    ExplicitSample: READS.callable() => [
        ImageSampleExplicitLod, ImageSampleDrefExplicitLod, ImageSampleProjExplicitLod, ImageSampleProjDrefExplicitLod,
        ImageSparseSampleExplicitLod, ImageSparseSampleDrefExplicitLod,
    ];
    Gather: READS.callable() => [ImageGather, ImageDrefGather, ImageSparseGather, ImageSparseDrefGather];
    TexelRead: READS.callable() => [ImageFetch, ImageRead, ImageSparseFetch, ImageSparseRead];
    Residency: PURE.callable() => [ImageSparseTexelsResident];
    TexelWrite: WRITES.callable() => [ImageWrite];
    LevelQuery: READS.convergent().callable() => [ImageQueryLod];
    ImageQuery: READS.callable() => [
        ImageQueryFormat, ImageQueryOrder, ImageQuerySizeLod, ImageQuerySize, ImageQueryLevels, ImageQuerySamples,
    ];
    /// OpenCL's operations on a whole group.
    Group: WRITES.callable() => [
        GroupAll, GroupAny, GroupBroadcast, GroupIAdd, GroupFAdd, GroupFMin, GroupUMin, GroupSMin, GroupFMax, GroupUMax,
        GroupSMax,
    ];
    SubgroupVote: READS.lanewise().convergent().callable() => [
        GroupNonUniformElect, GroupNonUniformAll, GroupNonUniformAny,
    ];
    /// Moves or compares bits, whatever their width.
    SubgroupExchange: READS.lanewise().convergent().callable() => [
        GroupNonUniformAllEqual, GroupNonUniformBroadcast, GroupNonUniformBroadcastFirst, GroupNonUniformShuffle,
        GroupNonUniformShuffleXor, GroupNonUniformShuffleUp, GroupNonUniformShuffleDown, GroupNonUniformQuadBroadcast,
        GroupNonUniformQuadSwap,
    ];
    SubgroupBallot: READS.convergent().callable() => [
        GroupNonUniformBallot, GroupNonUniformInverseBallot, GroupNonUniformBallotBitExtract,
        GroupNonUniformBallotBitCount, GroupNonUniformBallotFindLSB, GroupNonUniformBallotFindMSB,
    ];
    SubgroupArithmetic: READS.lanewise().convergent().callable() => [
        GroupNonUniformIAdd, GroupNonUniformFAdd, GroupNonUniformIMul, GroupNonUniformFMul, GroupNonUniformSMin,
        GroupNonUniformUMin, GroupNonUniformFMin, GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax,
        GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseXor, GroupNonUniformLogicalAnd,
        GroupNonUniformLogicalOr, GroupNonUniformLogicalXor,
    ];
    /// Ends the invocation, and so its block.
    Terminator: WRITES.callable() => [Kill, TerminateInvocation, IgnoreIntersectionKHR, TerminateRayKHR, EmitMeshTasksEXT];
    /// Acts on the stage, or asks it something.
    Stage: WRITES.callable() => [
        DemoteToHelperInvocation, IsHelperInvocationEXT, BeginInvocationInterlockEXT, EndInvocationInterlockEXT,
        EmitVertex, EndPrimitive, EmitStreamVertex, EndStreamPrimitive, SetMeshOutputsEXT, ReportIntersectionKHR,
        ReadClockKHR,
    ];
    /// Runs other shaders, which share a payload with this one.
    ShaderCall: WRITES.callable() => [TraceRayKHR, ExecuteCallableKHR];
    RayQueryStep: WRITES.callable() => [
        RayQueryInitializeKHR, RayQueryTerminateKHR, RayQueryGenerateIntersectionKHR, RayQueryConfirmIntersectionKHR,
        RayQueryProceedKHR,
    ];
    RayQueryRead: READS.callable() => [
        RayQueryGetIntersectionTypeKHR, RayQueryGetRayTMinKHR, RayQueryGetRayFlagsKHR, RayQueryGetIntersectionTKHR,
        RayQueryGetIntersectionInstanceCustomIndexKHR, RayQueryGetIntersectionInstanceIdKHR,
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, RayQueryGetIntersectionGeometryIndexKHR,
        RayQueryGetIntersectionPrimitiveIndexKHR, RayQueryGetIntersectionBarycentricsKHR,
        RayQueryGetIntersectionFrontFaceKHR, RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        RayQueryGetIntersectionObjectRayDirectionKHR, RayQueryGetIntersectionObjectRayOriginKHR,
        RayQueryGetWorldRayDirectionKHR, RayQueryGetWorldRayOriginKHR, RayQueryGetIntersectionObjectToWorldKHR,
        RayQueryGetIntersectionWorldToObjectKHR, RayQueryGetIntersectionTriangleVertexPositionsKHR,
    ];
    CooperativeAccess: WRITES.convergent().callable() => [CooperativeMatrixLoadKHR, CooperativeMatrixStoreKHR];
    CooperativeArithmetic: READS.convergent().callable() => [CooperativeMatrixMulAddKHR, CooperativeMatrixLengthKHR];
}

impl Family {
    pub fn is_subgroup(self) -> bool {
        matches!(self, Self::SubgroupVote | Self::SubgroupExchange | Self::SubgroupBallot | Self::SubgroupArithmetic)
    }

    /// Whether the result depends on neighbouring pixels.
    pub fn takes_derivatives(self) -> bool {
        matches!(self, Self::Derivative | Self::ImplicitSample | Self::LevelQuery)
    }

    pub fn takes_sampler(self) -> bool {
        matches!(self, Self::ImplicitSample | Self::ExplicitSample | Self::Gather | Self::LevelQuery)
    }

    pub fn yields_texel(self) -> bool {
        matches!(self, Self::ImplicitSample | Self::ExplicitSample | Self::Gather | Self::TexelRead)
    }
}

pub fn glsl_facts(function: G) -> Facts {
    match function {
        G::Length | G::Distance | G::Cross | G::Normalize | G::FaceForward | G::Reflect | G::Refract => PURE,
        G::PackHalf2x16 | G::PackSnorm4x8 | G::PackUnorm4x8 | G::PackSnorm2x16 | G::PackUnorm2x16 => PURE,
        G::UnpackHalf2x16 | G::UnpackSnorm4x8 | G::UnpackUnorm4x8 | G::UnpackSnorm2x16 | G::UnpackUnorm2x16 => PURE,
        _ => LANEWISE,
    }
}

/// The sections of OpenCL.std, which numbers its functions section by section.
#[derive(Clone, Copy, PartialEq)]
pub enum OpenClSection {
    /// The maths and the common functions.
    Float,
    Geometry,
    VectorInMemory,
    Other,
}

impl OpenClSection {
    pub fn of(function: Cl) -> Self {
        let lies_between = |first: Cl, last: Cl| (first as u32..=last as u32).contains(&(function as u32));
        match function {
            _ if lies_between(Cl::acos, Cl::sign) => Self::Float,
            _ if lies_between(Cl::cross, Cl::fast_normalize) => Self::Geometry,
            _ if lies_between(Cl::vloadn, Cl::vstorea_halfn_r) => Self::VectorInMemory,
            _ => Self::Other,
        }
    }
}

pub fn opencl_facts(function: Cl) -> Facts {
    match (function, OpenClSection::of(function)) {
        (Cl::fract | Cl::frexp | Cl::lgamma_r | Cl::modf | Cl::remquo | Cl::sincos, _) => WRITES.lanewise(),
        (Cl::printf, _) | (_, OpenClSection::VectorInMemory) => WRITES,
        (Cl::clz | Cl::ctz, _) | (_, OpenClSection::Float) => LANEWISE,
        (_, OpenClSection::Geometry | OpenClSection::Other) => PURE,
    }
}
