//! Decorations and debug names: what each may be put on, and how often.

use spirv::{Decoration, Op, StorageClass as Class};

use crate::validate::Verdict;
use crate::validate::module::{Inst, WHOLE};
use crate::validate::pattern::INT32;

pub fn check(inst: Inst) -> Verdict {
    match inst.op {
        Op::Decorate | Op::DecorateId | Op::DecorateString => decoration(inst, WHOLE, inst.arg(1)),
        Op::MemberDecorate => member(inst).and_then(|()| decoration(inst, inst.arg(1), inst.arg(2))),
        Op::MemberName => member(inst),
        Op::GroupDecorate | Op::GroupMemberDecorate => {
            ensure!(inst, inst.operand(0).op == Op::DecorationGroup, "%{} must be a decoration group", inst.arg(0));
            Ok(())
        }
        Op::Line => {
            ensure!(inst, inst.operand(0).op == Op::String, "%{} must be a string", inst.arg(0));
            Ok(())
        }
        _ => Ok(()),
    }
}

fn member(inst: Inst) -> Verdict {
    let ty = inst.operand(0);
    ensure!(inst, ty.op == Op::TypeStruct && (inst.arg(1) as usize) < ty.args.len(), "there is no such member");
    Ok(())
}

fn decoration(inst: Inst, member: u32, word: u32) -> Verdict {
    use Decoration::*;
    let module = inst.module;
    let target = inst.operand(0);
    let Some(decoration) = Decoration::from_u32(word).filter(|_| target.op != Op::DecorationGroup) else {
        return Ok(());
    };
    ensure!(
        inst,
        (inst.op == Op::DecorateId) == (inst.uses().len() > 1),
        "OpDecorateId is for decorations that take ids"
    );
    let suits = if member == WHOLE { suits_id(decoration, target) } else { suits_member(decoration) };
    ensure!(inst, suits, "{decoration:?} cannot decorate this");
    ensure!(
        inst,
        !(module.is_vulkan() && matches!(decoration, GLSLShared | GLSLPacked)),
        "Vulkan lacks {decoration:?}"
    );

    let rival = match decoration {
        Block => Some(BufferBlock),
        RowMajor => Some(ColMajor),
        Restrict => Some(Aliased),
        BuiltIn if module.is_vulkan() => Some(Location),
        _ => None,
    };
    let conflict = rival.filter(|&rival| target.member_decoration(member, rival).is_some());
    ensure!(inst, conflict.is_none(), "{decoration:?} excludes {:?}", conflict.unwrap_or(decoration));
    // An extension's decoration, such as a cache control for each level, may well repeat.
    let single = matches!(
        decoration,
        NonUniform | NoSignedWrap | NoUnsignedWrap | AliasedPointer | RestrictPointer | PerPrimitiveEXT | PerVertexKHR
    );
    if decoration != FuncParamAttr && word < 4096 || single {
        ensure!(inst, target.decorator(member, decoration) == Some(inst), "{decoration:?} is applied twice");
    }
    let parameter = inst.arg(if member == WHOLE { 2 } else { 3 });
    ensure!(inst, decoration != Component || parameter < 4, "a location has four components");
    Ok(())
}

fn suits_member(decoration: Decoration) -> bool {
    use Decoration::*;
    !matches!(
        decoration,
        SpecId
            | Block
            | BufferBlock
            | ArrayStride
            | GLSLShared
            | GLSLPacked
            | CPacked
            | Aliased
            | Constant
            | Uniform
            | UniformId
            | SaturatedConversion
            | Index
            | Binding
            | DescriptorSet
            | FuncParamAttr
            | FPRoundingMode
            | FPFastMathMode
            | LinkageAttributes
            | NoContraction
            | InputAttachmentIndex
            | Alignment
            | MaxByteOffset
            | NoSignedWrap
            | NoUnsignedWrap
            | NonUniform
            | RestrictPointer
            | AliasedPointer
    )
}

fn suits_id(decoration: Decoration, target: Inst) -> bool {
    use Decoration::*;
    let module = target.module;
    let variable = matches!(target.op, Op::Variable | Op::UntypedVariableKHR);
    let class = target.ty().class();
    let object = (variable || matches!(target.op, Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT))
        && class.is_some();
    let in_vulkan = |classes: &[Class]| !module.is_vulkan() || class.is_some_and(|class| classes.contains(&class));
    match decoration {
        SpecId => matches!(target.op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse),
        Block | BufferBlock | GLSLShared | GLSLPacked | CPacked => target.op == Op::TypeStruct,
        ArrayStride => target.is_array() || target.class().is_some(),
        RowMajor | ColMajor | MatrixStride => false,
        BuiltIn if target.decoration(BuiltIn) == Some(spirv::BuiltIn::WorkgroupSize as u32) => {
            !module.is_vulkan() || target.op.is_constant() && INT32.lanes(3).matches(target.ty())
        }
        BuiltIn => variable && in_vulkan(&[Class::Input, Class::Output, Class::UniformConstant]),
        NoPerspective | Flat | Centroid | Sample => object && in_vulkan(&[Class::Input, Class::Output]),
        Location | Component => {
            let resource = |class| (class as u32) < 4096 && !matches!(class, Class::Input | Class::Output);
            (variable || decoration == Component && object) && !(module.is_vulkan() && class.is_some_and(resource))
        }
        Index => variable && in_vulkan(&[Class::Output]),
        Binding | DescriptorSet => {
            variable
                && in_vulkan(&[Class::StorageBuffer, Class::Uniform, Class::UniformConstant, Class::TileAttachmentQCOM])
        }
        InputAttachmentIndex => variable && in_vulkan(&[Class::UniformConstant]),
        Invariant | Constant => variable,
        NonWritable => {
            let local = matches!(class, Some(Class::Function | Class::Private)) && module.version >= 4;
            let data = target.ty().pointee().without_arrays();
            let storage_image = data.op == Op::TypeImage && data.arg(5) == 2 || data.is_exotic();
            object
                && (local
                    || storage_image
                    || matches!(class, Some(Class::Uniform | Class::StorageBuffer | Class::PhysicalStorageBuffer)))
        }
        Patch | Restrict | Aliased | Volatile | Coherent | NonReadable | XfbBuffer | XfbStride | Stream
        | RestrictPointer | AliasedPointer => object,
        NoSignedWrap | NoUnsignedWrap => {
            matches!(target.op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate | Op::ExtInst)
        }
        FPRoundingMode => !module.has(spirv::Capability::Shader) || target.op == Op::FConvert,
        RelaxedPrecision => !target.op.is_type() || target.op == Op::TypeStruct,
        Uniform | UniformId => target.type_id != 0 && target.ty().op != Op::TypeVoid,
        _ => true,
    }
}
