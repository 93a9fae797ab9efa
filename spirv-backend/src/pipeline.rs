//! The passes, in their order. docs/architecture.md explains why it is this one.

use crate::diagnostic::{Fallible, Fault, fault};
use crate::ir::{Builder, Cfg, Context, Module, Op, Role, Unit};
use crate::link::Program;
use crate::reflection::Reflection;
use crate::validate::{self, Environment, Invalid};
use crate::{Error, Library, Options, Source, emit, inline, memory, optimise, reflect, split, stages, structure};

/// A module that has passed validation.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    /// The SPIR-V.
    pub words: Vec<u32>,
    /// Its interface.
    pub reflection: Reflection,
    /// The rules that it was validated under.
    pub environment: Environment,
    /// The names that were looked up among the libraries, sorted.
    pub imports: Vec<String>,
}

/// Compiles one file.
///
/// # Errors
/// If the IR is ill-formed, or does something that the target cannot.
pub fn compile(source: &Source, options: &Options) -> Result<Compiled, Error> {
    compile_with(source, &[], options)
}

/// Compiles one file, with shared code that resolves its declarations.
///
/// # Errors
/// As [`compile`].
pub fn compile_with(source: &Source, libraries: &[Library], options: &Options) -> Result<Compiled, Error> {
    let mut program = Program::load(source, libraries, options)?;
    let units = legalise(&mut program, options).map_err(|fault| program.error(vec![*fault]))?;
    program.check(reachable_faults(&program.cx, &units))?;
    let (words, reflection) =
        lower(&program.module, &mut program.cx, units, options).map_err(|fault| program.error(vec![*fault]))?;
    let environment = program.cx.platform.environment();
    validate::validate(&words, environment).map_err(|invalid| program.error(vec![*blame(&program.cx, &invalid)]))?;
    Ok(Compiled { words, reflection, environment, imports: program.imports })
}

/// Afterwards values are legal, and as much is constant or unreachable as will ever be.
fn legalise(program: &mut Program, options: &Options) -> Fallible<Vec<Unit>> {
    let (module, cx) = (&program.module, &mut program.cx);
    let mut units = inline::inline(module, program.own_symbols, cx, options)?;
    split::split(module, cx, &mut units)?;
    for unit in &mut units {
        if !cx.platform.is_opencl() {
            stages::specialise(cx, unit)?;
        }
        let alone = matches!(unit.role, Role::Entry(_)) && !cx.platform.keeps_calls;
        let b = &mut Builder::new(cx, &mut unit.function);
        optimise::simplify(b)?;
        optimise::promote_locals(b, alone)?;
    }
    Ok(units)
}

fn reachable_faults(cx: &Context, units: &[Unit]) -> Vec<Fault> {
    let functions = units.iter().map(|unit| &unit.function).filter(|_| !cx.deferred.is_empty());
    let ops = functions.flat_map(|f| f.insts_in(&Cfg::of(f).order).into_iter().map(|value| f[value].op));
    ops.filter_map(|op| if let Op::Fail(index) = op { Some(cx.deferred[index as usize].clone()) } else { None })
        .collect()
}

fn lower(
    module: &Module,
    cx: &mut Context,
    mut units: Vec<Unit>,
    options: &Options,
) -> Fallible<(Vec<u32>, Reflection)> {
    memory::lower(module, cx, &mut units, options)?;
    for unit in &mut units {
        let b = &mut Builder::new(cx, &mut unit.function);
        optimise::share_common_values(b.f);
        optimise::simplify(b)?;
        if !b.cx.platform.allows_any_flow {
            structure::structure(b).map_err(|fault| fault.at(module[unit.symbol].at))?;
            stages::check(cx, unit)?;
        }
    }
    let (words, requirements) = emit::emit(module, cx, &units, options)?;
    Ok((words, reflect::reflect(module, cx, &units, requirements)))
}

/// Only the validator checks the operands of a SPIR-V instruction that the program names, and how the decorations
/// that it gives fit together. Any other invalid module is our fault.
fn blame(cx: &Context, invalid: &Invalid) -> Box<Fault> {
    let on_interface = invalid
        .instruction()
        .is_some_and(|text| ["OpDecorate", "OpVariable", "OpEntryPoint"].iter().any(|name| text.contains(name)));
    let decorated = cx.roots.iter().find(|root| on_interface && root.is_stage_variable()).map(|root| root.at);
    match decorated.or(cx.unchecked_call) {
        Some(at) => fault!("this, or another like it, makes invalid SPIR-V: {invalid}").at(at),
        None => fault!("internal compiler error: the module is invalid: {invalid}")
            .help("this is a bug in spirv-backend: please report it, with this file"),
    }
}
