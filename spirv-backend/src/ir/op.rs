//! The operations, and what passes may assume of each.

use spirv::{BuiltIn, GlslStd450Op, Op as S, OpenclStd100Op, Scope};

use super::{Access, Action, Ordering, RootId, Type};

/// Once values are split, a pointer operand below is two: a base and a byte offset. In a shader the base is an `i32`
/// that names a root, and a handle is a base alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A parameter of a block.
    Parameter,
    /// SPIR-V's instruction with SPIR-V's operands. Bitwise operations and equality take booleans too, and
    /// `UConvert` is both `zext` and `trunc`.
    Spirv(S),
    /// An instruction that the program names itself. No pass folds it or trusts the types of its operands.
    Raw(S),
    Glsl(GlslStd450Op),
    OpenCl(OpenclStd100Op),
    /// `[value]`: a kernel's conversion with a rounding mode of its own.
    Rounded(S, spirv::FPRoundingMode),
    /// The value of a built-in input.
    BuiltIn(BuiltIn),
    /// `[callee, arguments...]`
    Call,
    /// `[pointer, values...]`
    Access(Access),
    /// Reports the fault of this index, if it is reachable.
    Fail(u32),

    // These end at inlining.
    /// `[count]`
    Alloca {
        ty: Type,
        align_log2: u8,
    },
    Fence(Ordering, Scope),

    // These end when values are split.
    /// `[pointer, indices...]`
    Gep(Type),
    SpaceCast,
    /// `[handle]`: the pointer to a buffer's contents.
    Contents,

    // These end when locals are promoted.
    /// Its operand, or zero should that turn out to be undefined.
    Freeze,
    /// `[target, source, length]`
    Copy {
        overlapping: bool,
        volatile: bool,
    },
    /// `[target, byte, length]`
    Fill {
        volatile: bool,
    },

    // These end when memory is lowered.
    /// `[base, offset]`: the high word of a shader's address. A negative offset borrows from it, as among integers.
    Borrow,
    /// `[high word, offset]`: the base again.
    Repay,
    /// `[offset, index, stride]`: address arithmetic, which unlike the program's own never wraps.
    Offset,
    /// `[pointer, bytes]`, in a kernel.
    Advance,

    /// Creates a handle of this type.
    Handle(HandleSource, Type),
    /// `[handle]`: gives this constant buffer's root the handle's binding.
    NameBuffer(RootId),
    /// `[root, index]`: the base of one descriptor of an array.
    Element,
    /// `[index]`: the same index, marked as differing between invocations.
    NonUniform,
    /// `[handle, coordinate]`: the pointer to a texel.
    Texel,
    /// `[image, sampler, operands...]`: an instruction on an image of this type. The sampler may be undefined.
    Image(S, Type),
    /// `[handle]`: how many elements a buffer of this type has.
    Length(Type),

    // These end when control flow is structured.
    /// `[parent token]`: the convergence token of the loop that this block heads.
    LoopToken,
    /// `[token]`: the previous instruction communicates among the invocations that the token gathers.
    Converge,

    /// Reads the function's variable of this index.
    Read(u32),
    /// `[value]`
    Write(u32),
}

/// How a handle is bound, and so what the operands of [`Op::Handle`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HandleSource {
    /// `[set, binding, array size, index, name]`
    Explicit,
    /// `[order, set, array size, index, name]`
    Implicit,
    /// `[index]`
    Heap,
    /// `[buffer, set, binding]`
    ExplicitCounter,
    /// `[buffer, order, set]`
    ImplicitCounter,
    /// `[buffer]`
    HeapCounter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The result follows from the operands, so equal instructions may be merged.
    None,
    /// The result depends on memory or on other invocations. The instruction may go if it is unused.
    Reads,
    /// The instruction stays.
    Writes,
}

/// Whether an opcode lies in a stretch of the specification's numbering.
fn within(opcode: S, first: S, last: S) -> bool {
    opcode as u32 >= first as u32 && opcode as u32 <= last as u32
}

fn is_derivative(opcode: S) -> bool {
    within(opcode, S::DPdx, S::FwidthCoarse)
}

fn is_subgroup(opcode: S) -> bool {
    within(opcode, S::GroupNonUniformElect, S::GroupNonUniformQuadSwap)
}

fn is_arithmetic(opcode: S) -> bool {
    within(opcode, S::ConvertFToU, S::BitCount)
}

fn touches_memory(function: OpenclStd100Op) -> bool {
    use OpenclStd100Op as Cl;
    (Cl::vloadn as u32..=Cl::vstorea_halfn_r as u32).contains(&(function as u32))
        || matches!(function, Cl::fract | Cl::frexp | Cl::lgamma_r | Cl::modf | Cl::remquo | Cl::sincos | Cl::printf)
}

impl Op {
    pub fn effect(self) -> Effect {
        match self {
            Self::Spirv(opcode) if is_arithmetic(opcode) || within(opcode, S::VectorExtractDynamic, S::CopyObject) => {
                Effect::None
            }
            Self::OpenCl(function) if !touches_memory(function) => Effect::None,
            Self::Spirv(S::ImageWrite) | Self::Image(S::ImageWrite, _) => Effect::Writes,
            Self::Spirv(opcode) if is_derivative(opcode) || is_subgroup(opcode) => Effect::Reads,
            Self::Spirv(opcode) if within(opcode, S::SampledImage, S::ImageQuerySamples) => Effect::Reads,
            Self::Spirv(S::AccessChain | S::ImageTexelPointer | S::Load | S::ArrayLength) => Effect::Reads,
            Self::Access(Access { action: Action::Load, volatile: false, ordering: None, .. }) => Effect::Reads,
            Self::Image(..) | Self::Read(_) | Self::LoopToken | Self::Alloca { .. } => Effect::Reads,
            Self::BuiltIn(BuiltIn::HelperInvocation) => Effect::Reads,
            Self::Spirv(_)
            | Self::Raw(_)
            | Self::OpenCl(_)
            | Self::Call
            | Self::Access(_)
            | Self::Fail(_)
            | Self::Fence(..) => Effect::Writes,
            Self::Copy { .. } | Self::Fill { .. } | Self::NameBuffer(_) | Self::Converge | Self::Write(_) => {
                Effect::Writes
            }
            _ => Effect::None,
        }
    }

    /// Whether each lane of the result follows from the same lane of the vector operands.
    pub fn is_lanewise(self) -> bool {
        use GlslStd450Op as G;
        match self {
            Self::Spirv(S::Bitcast | S::Dot | S::Any | S::All | S::UMulExtended | S::SMulExtended) => false,
            Self::Spirv(opcode) if within(opcode, S::GroupNonUniformBallot, S::GroupNonUniformBallotFindMSB) => false,
            Self::Spirv(opcode) => is_arithmetic(opcode) || is_derivative(opcode) || is_subgroup(opcode),
            Self::Glsl(
                G::Length | G::Distance | G::Cross | G::Normalize | G::FaceForward | G::Reflect | G::Refract,
            ) => false,
            Self::Glsl(G::PackHalf2x16 | G::UnpackHalf2x16) => false,
            Self::OpenCl(OpenclStd100Op::clz | OpenclStd100Op::ctz) => true,
            Self::OpenCl(opcode) => opcode as u32 <= OpenclStd100Op::sign as u32,
            Self::Glsl(_) | Self::Rounded(..) | Self::Gep(_) | Self::SpaceCast => true,
            _ => false,
        }
    }

    pub fn compares_integers(self) -> bool {
        matches!(self, Self::Spirv(opcode) if within(opcode, S::IEqual, S::SLessThanEqual))
    }

    /// Whether the result depends on neighbouring pixels.
    pub fn takes_derivatives(self) -> bool {
        let (Self::Spirv(opcode) | Self::Raw(opcode) | Self::Image(opcode, _)) = self else { return false };
        is_derivative(opcode)
            || matches!(opcode, S::ImageSampleImplicitLod | S::ImageSampleDrefImplicitLod | S::ImageQueryLod)
    }

    /// Whether it matters which invocations execute the instruction together.
    pub fn is_convergent(self) -> bool {
        self.takes_derivatives()
            || matches!(self, Self::Spirv(opcode) | Self::Raw(opcode) if is_subgroup(opcode) || opcode == S::ControlBarrier)
    }
}
