//! What LLVM's keywords mean.

use spirv::{Op as S, Scope};

use crate::ir::{Atomic, FloatFlags, Op, Ordering};

/// The forms of instruction.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Binary(S),
    /// With how the result's width must compare to the operand's, if that is prescribed.
    Cast(Op, Option<std::cmp::Ordering>),
    Unary(Op),
    IntegerCompare,
    FloatCompare,
    /// Typed operands with commas between them.
    Plain(S),
    ExtractValue,
    InsertValue,
    Gep,
    Alloca,
    Load,
    Store,
    Fence,
    CompareExchange,
    Update,
    Phi,
    /// `tail` and its like.
    CallPrefix,
    Call,
    Invoke,
    Branch,
    Switch,
    Return,
    Unreachable,
    UseListOrder,
    /// With what it belongs to, and whether it ends a block.
    Unsupported(&'static str, bool),
}

macro_rules! keywords {
    ($(#[$documentation:meta])* $name:ident, $all:ident: $meaning:ty { $($word:literal => $value:expr,)* }) => {
        $(#[$documentation])*
        pub fn $name(word: &str) -> Option<$meaning> {
            match word.as_bytes() {
                $($word => Some($value),)*
                _ => None,
            }
        }

        pub const $all: &[&[u8]] = &[$($word),*];
    };
}

const fn cast(opcode: S, widths: Option<std::cmp::Ordering>) -> Form {
    Form::Cast(Op::Spirv(opcode), widths)
}

const NARROWS: Option<std::cmp::Ordering> = Some(std::cmp::Ordering::Less);
const WIDENS: Option<std::cmp::Ordering> = Some(std::cmp::Ordering::Greater);
const EXCEPTIONS: &str = "exception handling";

keywords!(instruction, INSTRUCTIONS: Form {
    b"add" => Form::Binary(S::IAdd),
    b"sub" => Form::Binary(S::ISub),
    b"mul" => Form::Binary(S::IMul),
    b"udiv" => Form::Binary(S::UDiv),
    b"sdiv" => Form::Binary(S::SDiv),
    b"urem" => Form::Binary(S::UMod),
    b"srem" => Form::Binary(S::SRem),
    b"shl" => Form::Binary(S::ShiftLeftLogical),
    b"lshr" => Form::Binary(S::ShiftRightLogical),
    b"ashr" => Form::Binary(S::ShiftRightArithmetic),
    b"and" => Form::Binary(S::BitwiseAnd),
    b"or" => Form::Binary(S::BitwiseOr),
    b"xor" => Form::Binary(S::BitwiseXor),
    b"fadd" => Form::Binary(S::FAdd),
    b"fsub" => Form::Binary(S::FSub),
    b"fmul" => Form::Binary(S::FMul),
    b"fdiv" => Form::Binary(S::FDiv),
    b"frem" => Form::Binary(S::FRem),
    b"fneg" => Form::Unary(Op::Spirv(S::FNegate)),
    b"freeze" => Form::Unary(Op::Freeze),
    b"trunc" => cast(S::UConvert, NARROWS),
    b"zext" => cast(S::UConvert, WIDENS),
    b"sext" => cast(S::SConvert, WIDENS),
    b"fptrunc" => cast(S::FConvert, NARROWS),
    b"fpext" => cast(S::FConvert, WIDENS),
    b"fptoui" => cast(S::ConvertFToU, None),
    b"fptosi" => cast(S::ConvertFToS, None),
    b"uitofp" => cast(S::ConvertUToF, None),
    b"sitofp" => cast(S::ConvertSToF, None),
    b"ptrtoint" => cast(S::ConvertPtrToU, None),
    b"ptrtoaddr" => cast(S::ConvertPtrToU, None),
    b"inttoptr" => cast(S::ConvertUToPtr, None),
    b"bitcast" => cast(S::Bitcast, None),
    b"addrspacecast" => Form::Cast(Op::SpaceCast, None),
    b"icmp" => Form::IntegerCompare,
    b"fcmp" => Form::FloatCompare,
    b"select" => Form::Plain(S::Select),
    b"extractelement" => Form::Plain(S::VectorExtractDynamic),
    b"insertelement" => Form::Plain(S::VectorInsertDynamic),
    b"shufflevector" => Form::Plain(S::VectorShuffle),
    b"extractvalue" => Form::ExtractValue,
    b"insertvalue" => Form::InsertValue,
    b"getelementptr" => Form::Gep,
    b"alloca" => Form::Alloca,
    b"load" => Form::Load,
    b"store" => Form::Store,
    b"fence" => Form::Fence,
    b"cmpxchg" => Form::CompareExchange,
    b"atomicrmw" => Form::Update,
    b"phi" => Form::Phi,
    b"tail" => Form::CallPrefix,
    b"musttail" => Form::CallPrefix,
    b"notail" => Form::CallPrefix,
    b"call" => Form::Call,
    b"invoke" => Form::Invoke,
    b"br" => Form::Branch,
    b"switch" => Form::Switch,
    b"ret" => Form::Return,
    b"unreachable" => Form::Unreachable,
    b"uselistorder" => Form::UseListOrder,
    b"va_arg" => Form::Unsupported("variadic functions", false),
    b"indirectbr" => Form::Unsupported("computed jumps", true),
    b"callbr" => Form::Unsupported("inline assembly", true),
    b"landingpad" => Form::Unsupported(EXCEPTIONS, false),
    b"catchpad" => Form::Unsupported(EXCEPTIONS, false),
    b"cleanuppad" => Form::Unsupported(EXCEPTIONS, false),
    b"resume" => Form::Unsupported(EXCEPTIONS, true),
    b"catchswitch" => Form::Unsupported(EXCEPTIONS, true),
    b"catchret" => Form::Unsupported(EXCEPTIONS, true),
    b"cleanupret" => Form::Unsupported(EXCEPTIONS, true),
});

keywords!(integer_predicate, INTEGER_PREDICATES: S {
    b"eq" => S::IEqual,
    b"ne" => S::INotEqual,
    b"ult" => S::ULessThan,
    b"ule" => S::ULessThanEqual,
    b"ugt" => S::UGreaterThan,
    b"uge" => S::UGreaterThanEqual,
    b"slt" => S::SLessThan,
    b"sle" => S::SLessThanEqual,
    b"sgt" => S::SGreaterThan,
    b"sge" => S::SGreaterThanEqual,
});

keywords!(float_predicate, FLOAT_PREDICATES: S {
    b"oeq" => S::FOrdEqual,
    b"one" => S::FOrdNotEqual,
    b"olt" => S::FOrdLessThan,
    b"ole" => S::FOrdLessThanEqual,
    b"ogt" => S::FOrdGreaterThan,
    b"oge" => S::FOrdGreaterThanEqual,
    b"ueq" => S::FUnordEqual,
    b"une" => S::FUnordNotEqual,
    b"ult" => S::FUnordLessThan,
    b"ule" => S::FUnordLessThanEqual,
    b"ugt" => S::FUnordGreaterThan,
    b"uge" => S::FUnordGreaterThanEqual,
    b"ord" => S::Ordered,
    b"uno" => S::Unordered,
    b"true" => S::ConstantTrue,
    b"false" => S::ConstantFalse,
});

keywords!(atomic_operation, ATOMIC_OPERATIONS: Atomic {
    b"xchg" => Atomic::Exchange,
    b"add" => Atomic::Add,
    b"sub" => Atomic::Sub,
    b"and" => Atomic::And,
    b"nand" => Atomic::Nand,
    b"or" => Atomic::Or,
    b"xor" => Atomic::Xor,
    b"max" => Atomic::SMax,
    b"min" => Atomic::SMin,
    b"umax" => Atomic::UMax,
    b"umin" => Atomic::UMin,
    b"uinc_wrap" => Atomic::IncrementWrap,
    b"udec_wrap" => Atomic::DecrementWrap,
    b"usub_cond" => Atomic::SubIfFits,
    b"usub_sat" => Atomic::SubSaturating,
    b"fadd" => Atomic::FAdd,
    b"fsub" => Atomic::FSub,
    b"fmax" => Atomic::FMax,
    b"fmin" => Atomic::FMin,
    b"fmaximumnum" => Atomic::FMax,
    b"fminimumnum" => Atomic::FMin,
    b"fmaximum" => Atomic::FMaximum,
    b"fminimum" => Atomic::FMinimum,
});

keywords!(ordering, ORDERINGS: Ordering {
    b"unordered" => Ordering::Relaxed,
    b"monotonic" => Ordering::Relaxed,
    b"acquire" => Ordering::Acquire,
    b"release" => Ordering::Release,
    b"acq_rel" => Ordering::AcquireRelease,
    b"seq_cst" => Ordering::Sequential,
});

/// The widest scope is right for a name that is not known.
pub fn scope(name: &str) -> Scope {
    match name {
        "singlethread" => Scope::Invocation,
        "subgroup" => Scope::Subgroup,
        "workgroup" => Scope::Workgroup,
        "device" => Scope::Device,
        _ => Scope::CrossDevice,
    }
}

pub fn flag(word: &str) -> Option<FloatFlags> {
    Some(match word.as_bytes() {
        b"fast" => FloatFlags::FAST,
        b"contract" => FloatFlags::CONTRACT,
        b"reassoc" => FloatFlags::REASSOCIATE,
        b"afn" => FloatFlags::APPROXIMATE,
        b"nnan" => FloatFlags::NO_NANS,
        b"ninf" => FloatFlags::NO_INFINITIES,
        b"nsz" => FloatFlags::NO_SIGNED_ZEROS,
        b"arcp" | b"nuw" | b"nsw" | b"nusw" | b"exact" | b"disjoint" => FloatFlags::NONE,
        b"nneg" | b"samesign" | b"inbounds" | b"inrange" => FloatFlags::NONE,
        _ => return None,
    })
}

pub fn starts_type(word: &str) -> bool {
    matches!(word.as_bytes(), [b'i' | b'b', b'0'..=b'9', ..] | b"half" | b"float" | b"double")
        || matches!(word, "ptr" | "void" | "target" | "token" | "label" | "metadata")
        || matches!(word, "bfloat" | "fp128" | "x86_fp80" | "ppc_fp128" | "x86_mmx" | "x86_amx")
}

pub fn starts_value(word: &str) -> bool {
    match word.as_bytes() {
        b"true" | b"false" | b"null" | b"none" | b"undef" | b"poison" | b"zeroinitializer" | b"c" | b"splat"
        | b"asm" => true,
        b"blockaddress" | b"dso_local_equivalent" | b"no_cfi" | b"ptrauth" | [b'f' | b'u' | b's', b'0', b'x', ..] => {
            true
        }
        _ => instruction(word).is_some(),
    }
}

pub fn starts_top_level(word: &str) -> bool {
    matches!(
        word,
        "define"
            | "declare"
            | "attributes"
            | "target"
            | "source_filename"
            | "module"
            | "uselistorder"
            | "uselistorder_bb"
    ) || word.starts_with('$')
}
