//! The operations, and what passes may assume of each.

use spirv::{BuiltIn, GlslStd450Op, Op as S, OpenclStd100Op, Scope};

use super::opcodes::{Effect, Facts, Family, LANEWISE, PURE, READS, WRITES, glsl_facts, opencl_facts};
use super::{Access, Action, Ordering, RootId, SymbolId, Type};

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
    /// `[arguments...]`: a call of a function that only computes its result from them.
    Apply(SymbolId),
    /// `[pointer, values...]`
    Access(Access),
    /// Reports the fault of this index, if it is reachable.
    Fail(u32),

    // These end when calls are expanded.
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

    // These end when calls are inlined.
    /// `[arguments..., token]`: a call of a function that has been prepared.
    Inline(SymbolId),
    /// `[pointer, arguments..., token]`: the indirect call of this index.
    CallThrough(u32),

    // These end when locals are promoted.
    /// `[object]`: a number or a pointer that stands for an object which the program has no type for.
    Wrap,
    /// `[stand-in]`: the object again.
    Unwrap,
    /// Takes the place of an operation that needs the device's 64-bit integers, while the compiler tries to do without.
    NeedsInt64 {
        stays: bool,
    },
    /// Its operand, or zero should that turn out to be undefined.
    Freeze,
    /// `[target, source, length]`
    Copy {
        overlapping: bool,
        volatile: bool,
        align_log2: u8,
    },
    /// `[target, byte, length]`
    Fill {
        volatile: bool,
        align_log2: u8,
    },

    // These end when memory is lowered.
    /// `[base, offset]`: the high word of a shader's address. A negative offset borrows from it, as among integers.
    HighWord,
    /// `[high word, offset]`: the base again.
    BaseOfHighWord,
    /// `[base, offset]`: a shader's pointer as one word.
    Address,
    /// `[address]`: the base again. It is null for a number that is no object's address.
    BaseOf,
    /// `[address]`: the offset again.
    OffsetOf,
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
    /// `[handle, coordinate]`: the pointer to a texel. Device memory counts as an image, with addresses as coordinates.
    Texel,
    /// `[base]`: the coordinate of a pointer to a texel. It is undefined for any other.
    Coordinate,
    /// `[image, sampler, operands...]`: an instruction on an image of this type. The sampler may be undefined.
    Image(S, Type),
    /// `[handle]`: how many elements a buffer of this type has.
    Length(Type),
    /// An instruction that has variables or descriptors among its operands. A pointer's offset comes last.
    OnVariables(S),
    /// `[format, values...]`: prints through the validation layer. Lowering turns the pointer into its text.
    Print,
    /// `[pointers...]`: prints what a call of this function of Rust's says of a panic.
    Panic(SymbolId),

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

/// A discard changes the first, a reported hit the second, and a traced ray may regroup invocations.
const CHANGING_BUILT_INS: [BuiltIn; 9] = [
    BuiltIn::HelperInvocation,
    BuiltIn::RayTmaxKHR,
    BuiltIn::SubgroupSize,
    BuiltIn::SubgroupLocalInvocationId,
    BuiltIn::SubgroupEqMask,
    BuiltIn::SubgroupGeMask,
    BuiltIn::SubgroupGtMask,
    BuiltIn::SubgroupLeMask,
    BuiltIn::SubgroupLtMask,
];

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

impl Op {
    /// There is no default here, so that a new operation must say what it does.
    fn facts(self) -> Facts {
        match self {
            Self::Spirv(opcode) | Self::Image(opcode, _) | Self::OnVariables(opcode) => Family::of(opcode).facts(),
            Self::Inline(_) | Self::CallThrough(_) => Facts { convergent: true, ..WRITES },
            Self::Raw(opcode) => Facts { convergent: Family::of(opcode).facts().convergent, ..WRITES },
            Self::Glsl(function) => glsl_facts(function),
            Self::OpenCl(function) => opencl_facts(function),
            Self::BuiltIn(builtin) if CHANGING_BUILT_INS.contains(&builtin) => READS,
            Self::Rounded(..) | Self::Gep(_) | Self::SpaceCast => LANEWISE,
            Self::Access(Access { action: Action::Load, volatile: false, ordering: None, .. })
            | Self::Alloca { .. }
            | Self::LoopToken
            | Self::Read(_) => READS,
            Self::Access(_)
            | Self::Call
            | Self::Fail(_)
            | Self::Fence(..)
            | Self::Copy { .. }
            | Self::Fill { .. }
            | Self::NameBuffer(_)
            | Self::Converge
            | Self::Print
            | Self::Panic(_)
            | Self::NeedsInt64 { stays: true }
            | Self::Write(_) => WRITES,
            Self::Parameter
            | Self::Apply(_)
            | Self::BuiltIn(_)
            | Self::Contents
            | Self::Freeze
            | Self::Wrap
            | Self::Unwrap
            | Self::NeedsInt64 { stays: false }
            | Self::Address
            | Self::BaseOf
            | Self::OffsetOf
            | Self::HighWord
            | Self::BaseOfHighWord
            | Self::Offset
            | Self::Advance
            | Self::Handle(..)
            | Self::Element
            | Self::NonUniform
            | Self::Texel
            | Self::Coordinate
            | Self::Length(_) => PURE,
        }
    }

    /// The SPIR-V instruction that this is, in whichever form.
    pub fn opcode(self) -> Option<S> {
        match self {
            Self::Spirv(opcode) | Self::Raw(opcode) | Self::Image(opcode, _) | Self::OnVariables(opcode) => {
                Some(opcode)
            }
            _ => None,
        }
    }

    pub fn family(self) -> Family {
        self.opcode().map_or(Family::Unknown, Family::of)
    }

    /// Which of the operands are bases that must name a root.
    pub fn base_positions(self) -> &'static [usize] {
        match self {
            Self::Image(..) if self.family().takes_sampler() => &[0, 1],
            Self::OnVariables(S::RayQueryInitializeKHR) => &[0, 1],
            Self::OnVariables(S::TraceRayKHR) => &[0, 10],
            Self::OnVariables(S::ExecuteCallableKHR) => &[1],
            Self::OnVariables(S::EmitMeshTasksEXT) => &[3],
            Self::Access(_) | Self::Length(_) | Self::Image(..) | Self::OnVariables(_) => &[0],
            _ => &[],
        }
    }

    pub fn effect(self) -> Effect {
        self.facts().effect
    }

    pub fn is_lanewise(self) -> bool {
        self.facts().lanewise
    }

    pub fn is_convergent(self) -> bool {
        self.facts().convergent
    }

    pub fn compares_integers(self) -> bool {
        matches!(self, Self::Spirv(opcode) if Family::of(opcode) == Family::IntegerComparison)
    }

    pub fn takes_derivatives(self) -> bool {
        self.family().takes_derivatives()
    }
}
