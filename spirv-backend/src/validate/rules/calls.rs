//! Functions, their parameters, calls and returns.

use spirv::Op;

use super::variables::is_imported;
use crate::validate::Verdict;
use crate::validate::module::Inst;

pub fn check(inst: Inst) -> Verdict {
    match inst.op {
        Op::Function => function(inst)?,
        Op::FunctionCall => {
            let callee = inst.operand(0);
            ensure!(inst, callee.op == Op::Function, "%{} must be a function", callee.id);
            ensure!(inst, callee.type_id == inst.type_id, "the result must have the function's return type");
            let parameters = callee.operand(1).args.get(1..).unwrap_or_default();
            let arguments = inst.args[1..].iter().map(|&id| inst.module.def(id).type_id);
            ensure!(inst, arguments.eq(parameters.iter().copied()), "the arguments must have the parameters' types");
        }
        Op::Return => {
            ensure!(inst, inst.module.at(inst.function).ty().op == Op::TypeVoid, "the function must return a value");
        }
        Op::ReturnValue => {
            let ty = inst.module.at(inst.function).ty();
            ensure!(inst, inst.type_of(0) == ty && ty.op != Op::TypeVoid, "the value must have the return type");
        }
        _ => {}
    }
    Ok(())
}

fn function(inst: Inst) -> Verdict {
    let signature = inst.operand(1);
    ensure!(inst, signature.op == Op::TypeFunction, "%{} must be a function type", signature.id);
    ensure!(inst, signature.arg(0) == inst.type_id, "the result must be the function type's return type");
    let head = inst.module.from(inst.index).take_while(|inst| !matches!(inst.op, Op::Label | Op::FunctionEnd));
    for (position, parameter) in head.clone().filter(|inst| inst.op == Op::FunctionParameter).enumerate() {
        ensure!(
            parameter,
            parameter.type_id == signature.arg(position + 1),
            "a parameter must fit the function's type"
        );
    }
    let has_body = inst.module.at(inst.index + head.count() as u32).op == Op::Label;
    ensure!(inst, has_body != is_imported(inst), "a function has either a body or Import linkage");
    Ok(())
}
