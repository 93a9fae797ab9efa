//! Rust's `core` sorts and selects by recursion, but each such function falls back on one that needs none.
//!
//! Afterwards it goes there at once. The results differ from the host's only in what `core` leaves unspecified.

use crate::ir::{BlockId, Constant, Definition, Exit, Function, Op, SymbolId, Transfer, Type};
use crate::link::Program;
use Argument::{Parameter, Word};

enum Argument {
    Parameter(usize),
    Word(u64),
}

/// A function, the callee that can do all its work, and the arguments for that. A slice is two parameters.
const STAND_INS: [(&str, &str, &[Argument]); 2] = [
    (
        "core::slice::sort::unstable::quicksort::quicksort",
        "core::slice::sort::unstable::heapsort::heapsort",
        &[Parameter(0), Parameter(1), Parameter(4)],
    ),
    (
        "core::slice::sort::select::partition_at_index_loop",
        "core::slice::sort::shared::smallsort::insertion_sort_shift_left",
        &[Parameter(0), Parameter(1), Word(1), Parameter(4)],
    ),
];

pub fn substitute(program: &mut Program, function: SymbolId) {
    if let Some(body) = forwarding_body(program, function)
        && let Definition::Procedure(procedure) = &mut program.module.symbols[function.index()].definition
    {
        procedure.body = Some(body);
    }
}

/// Whether a symbol is an instance of the generic function at this path.
fn is_instance(symbol: &str, path: &str) -> bool {
    let is_path = |name: String| name.strip_prefix(path).is_some_and(|rest| rest.is_empty() || is_one_list(rest));
    path.rsplit(':').next().is_some_and(|last| symbol.contains(last))
        && rustc_demangle::try_demangle(symbol).is_ok_and(|name| is_path(format!("{name:#}")))
}

/// Whether this is generic arguments, with no closure after them.
fn is_one_list(text: &str) -> bool {
    text.starts_with("::<") && text.ends_with('>')
}

fn forwarding_body(Program { module, cx, .. }: &mut Program, function: SymbolId) -> Option<Function> {
    let (_, stand_in, arguments) = STAND_INS.iter().find(|row| is_instance(&module[function].name, row.0))?;
    let source = module[function].body()?;
    let calls = source.live_insts().into_iter().filter(|&value| source[value].op == Op::Call);
    let mut callees = calls.map(|call| (source[call].at, source.operands(call)[0]));
    let is_stand_in = |callee| module.symbol_of(cx, callee).is_some_and(|id| is_instance(&module[id].name, stand_in));
    let (at, callee) = callees.find(|&(_, callee)| is_stand_in(callee))?;

    let mut body = Function::default();
    let declared = source[BlockId::ENTRY].parameters.iter().map(|&parameter| source[parameter]);
    let parameters: Vec<_> = declared.map(|it| body.add_parameter(BlockId::ENTRY, it.ty, it.at)).collect();
    let mut operands = vec![callee];
    for argument in *arguments {
        operands.push(match *argument {
            Parameter(index) => *parameters.get(index)?,
            Word(word) => cx.constants.bits(Type::I32, word),
        });
    }
    operands.push(cx.constants.intern(Type::TOKEN, Constant::Undef));
    let call = body.create(Op::Call, Type::VOID, &operands, at);
    body[BlockId::ENTRY].insts.push(call);
    body[BlockId::ENTRY].exit = Exit { at, ..Exit::last(Transfer::Return) };
    Some(body)
}
