//! Khronos' cooperative matrices: their own instructions, and the core ones that work on each of their elements.

use spirv::{
    Capability, CooperativeMatrixLayout as Layout, CooperativeMatrixUse as Use, MemoryAccess, Op, Scope,
    StorageClass as Class,
};

use super::memory;
use crate::validate::Verdict;
use crate::validate::module::Inst;
use crate::validate::pattern::Pattern::{Declared, PointerTo, Same, Unchecked};
use crate::validate::pattern::*;

const MATRIX: Pattern = Declared(Op::TypeCooperativeMatrixKHR);

/// The operands of a matrix's type, after the type of its elements.
const SCOPE: usize = 1;
const ROWS: usize = 2;
const COLUMNS: usize = 3;
const USE: usize = 4;

pub fn check(inst: Inst) -> Verdict {
    match inst.op {
        Op::TypeCooperativeMatrixKHR => declaration(inst),
        Op::CooperativeMatrixLoadKHR => {
            inst.expect(MATRIX, &[])?;
            transfer(inst, 1, MemoryAccess::MAKE_POINTER_AVAILABLE)
        }
        Op::CooperativeMatrixStoreKHR => {
            inst.expect_operand(1, MATRIX)?;
            transfer(inst, 2, MemoryAccess::MAKE_POINTER_VISIBLE)
        }
        Op::CooperativeMatrixMulAddKHR => product(inst),
        Op::CooperativeMatrixLengthKHR => {
            ensure!(inst, MATRIX.matches(inst.operand(0)), "%{} must be a cooperative matrix type", inst.arg(0));
            inst.expect(UINT32, &[])
        }
        _ => Ok(()),
    }
}

/// The verdict on a core instruction whose rules differ when it yields a matrix.
pub fn elementwise(inst: Inst) -> Option<Verdict> {
    use Op::*;
    if !MATRIX.matches(inst.ty()) {
        return None;
    }
    let width = inst.ty().operand(0).width();
    Some(match inst.op {
        FNegate | FAdd | FSub | FMul | FDiv => map(inst, FLOAT, FLOAT).and(inst.expect(Unchecked, &[Same; 2])),
        SNegate | IAdd | ISub | IMul | SDiv => map(inst, INT, INT.bits(width)),
        UDiv => map(inst, UINT, UINT.bits(width)),
        UConvert | SConvert => map(inst, INT, INT),
        FConvert => map(inst, FLOAT, FLOAT),
        ConvertFToU => map(inst, UINT, FLOAT),
        ConvertFToS => map(inst, INT, FLOAT),
        ConvertSToF | ConvertUToF => map(inst, FLOAT, INT),
        Bitcast => map(inst, NUMBERS, NUMBERS.bits(width)),
        MatrixTimesScalar => inst.expect(Unchecked, &[Same]).and(element(inst, 1)),
        CompositeConstruct | ConstantComposite | SpecConstantComposite => element(inst, 0),
        // Vendors' extensions add further forms.
        ExtInst | SpecConstantOp => Ok(()),
        _ => return None,
    })
}

fn declaration(inst: Inst) -> Verdict {
    let module = inst.module;
    ensure!(inst, NUMBERS.lanes(1).matches(inst.operand(0)), "the elements must be numbers");
    for position in [SCOPE, ROWS, COLUMNS, USE] {
        ensure!(inst, inst.operand(position).op.is_constant(), "%{} must be a constant", inst.arg(position));
        inst.expect_operand(position, INT)?;
    }
    let shared =
        may_be(inst.operand(SCOPE), Scope::Subgroup as u32) || may_be(inst.operand(SCOPE), Scope::Workgroup as u32);
    ensure!(inst, shared, "a subgroup or a workgroup holds a cooperative matrix");
    let modelled = module.has(Capability::VulkanMemoryModel) || !module.has(Capability::Shader);
    ensure!(inst, modelled, "a shader with cooperative matrices needs the VulkanMemoryModel capability");
    Ok(())
}

/// A specialisation constant may turn out to be anything.
fn may_be(constant: Inst, value: u32) -> bool {
    constant.integer().is_none_or(|known| known == u64::from(value))
}

fn may_agree(left: Inst, right: Inst) -> bool {
    right.integer().is_none_or(|value| may_be(left, value as u32))
}

/// The last operand, at this position, is one element.
fn element(inst: Inst, position: usize) -> Verdict {
    let fits = inst.args.len() == position + 1 && inst.type_of(position) == inst.ty().operand(0);
    ensure!(inst, fits, "this takes one value of the type of the matrix's elements");
    ensure!(inst, inst.block != 0 || inst.operand(position).is_constant_or_undef(), "the value must be a constant");
    Ok(())
}

/// Every operand is a matrix of the result's shape.
fn map(inst: Inst, result_elements: Pattern, operand_elements: Pattern) -> Verdict {
    let result = inst.ty();
    ensure!(inst, result_elements.matches(result.operand(0)), "the result's elements must be {result_elements}");
    inst.expect(Unchecked, &[MATRIX; 2])?;
    // This extension converts between uses, and transposes.
    let reshapes = inst.module.has(Capability::CooperativeMatrixConversionsNV);
    for operand in (0..inst.args.len()).map(|position| inst.type_of(position)) {
        ensure!(
            inst,
            operand_elements.matches(operand.operand(0)),
            "the operands' elements must be {operand_elements}"
        );
        let alike =
            [SCOPE, ROWS, COLUMNS, USE].into_iter().all(|at| may_agree(operand.operand(at), result.operand(at)));
        ensure!(inst, alike || reshapes, "the operands must have the result's scope, shape and use");
    }
    Ok(())
}

/// A load or a store, whose layout is followed by a stride and memory operands.
fn transfer(inst: Inst, layout_position: usize, forbidden: MemoryAccess) -> Verdict {
    inst.expect(Unchecked, &[PointerTo(&NUMBERS)])?;
    inst.expect_from(layout_position, Unchecked, &[INT, INT])?;
    let shared =
        matches!(inst.type_of(0).class(), Some(Class::Workgroup | Class::StorageBuffer | Class::PhysicalStorageBuffer));
    ensure!(
        inst,
        shared || !inst.module.is_vulkan(),
        "a cooperative matrix is kept in workgroup memory or a storage buffer"
    );
    let layout = inst.operand(layout_position);
    ensure!(inst, layout.op.is_constant(), "the layout must be a constant");
    let strided = layout.integer().is_some_and(|layout| layout <= Layout::ColumnMajorKHR as u64);
    ensure!(inst, !strided || inst.args.len() > layout_position + 1, "this layout needs a stride");
    if inst.args.len() > layout_position + 2 { memory::access(inst, layout_position + 2, forbidden) } else { Ok(()) }
}

fn product(inst: Inst) -> Verdict {
    inst.expect(MATRIX, &[MATRIX; 3])?;
    let result = inst.ty();
    let [left, right, addend] = [0, 1, 2].map(|position| inst.type_of(position));
    let is_for = |matrix: Inst, purpose: Use| may_be(matrix.operand(USE), purpose as u32);
    let accumulate = is_for(addend, Use::MatrixAccumulatorKHR) && is_for(result, Use::MatrixAccumulatorKHR);
    let suited = is_for(left, Use::MatrixAKHR) && is_for(right, Use::MatrixBKHR) && accumulate;
    ensure!(inst, suited, "this multiplies an A by a B, and adds and yields an accumulator");
    let like_result =
        |matrices: &[Inst], at| matrices.iter().all(|matrix| may_agree(matrix.operand(at), result.operand(at)));
    let outer = like_result(&[left, addend], ROWS) && like_result(&[right, addend], COLUMNS);
    ensure!(inst, outer && may_agree(left.operand(COLUMNS), right.operand(ROWS)), "the rows and columns must agree");
    ensure!(inst, like_result(&[left, right, addend], SCOPE), "the matrices must have one scope");
    Ok(())
}
