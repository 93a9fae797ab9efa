//! The ways to start a compilation, and what happens around the passes.

mod invariants;
mod passes;

use crate::diagnostic::{Fallible, Fault, Position, fault};
use crate::dialect::{self, Declarations};
use crate::ir::{Context, Listing, Op, Unit};
use crate::link::Program;
use crate::reflection::Reflection;
use crate::split::native_i64;
use crate::validate::{self, Environment, Invalid};
use crate::{Diagnostic, Error, Library, Options, Source, describe, emit, naga};
use passes::{Compilation, LEGALISING, LOWERING, Pass};

/// A module that has passed validation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Compiled {
    /// The SPIR-V.
    pub words: Vec<u32>,
    /// Its interface.
    pub reflection: Reflection,
    /// The rules that it was validated under.
    pub environment: Environment,
    /// The names that were looked up among the libraries, sorted. From [`compile_entry_point`], those of the libraries
    /// that were read.
    pub imports: Vec<String>,
}

/// Is shown the IR after each pass, with the pass's name. The form of the text may change at any time.
pub type Observer<'a> = &'a mut dyn FnMut(&str, &dyn std::fmt::Display);

/// The names of the passes, in their order.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    LEGALISING.iter().chain(LOWERING).map(|pass| pass.name)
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
    compile_observing(source, libraries, options, &mut |_, _| {})
}

/// Does what [`compile_with`] does, and shows its work. A shader that needs 64-bit integers starts twice.
///
/// # Errors
/// As [`compile`].
pub fn compile_observing(
    source: &Source,
    libraries: &[Library],
    options: &Options,
    observer: Observer,
) -> Result<Compiled, Error> {
    run(&|| Program::load(source, libraries, options), options, observer)
}

/// The paths of the entry points that a crate's IR defines, such as `sky::main_fs`, sorted.
pub fn entry_points(library: &Library) -> Vec<String> {
    let mut paths: Vec<_> = library.defined_names().filter_map(dialect::entry_path).map(String::from).collect();
    paths.sort_unstable();
    paths
}

/// Compiles one of the [`entry_points`] of these libraries. Only what it reaches is parsed.
///
/// # Errors
/// As [`compile`], or if there is no such entry point.
pub fn compile_entry_point(path: &str, libraries: &[&Library], options: &Options) -> Result<Compiled, Error> {
    let is_wanted = |name: &&str| dialect::entry_path(name) == Some(path);
    let found = libraries.iter().find_map(|&library| Some((library.defined_names().find(is_wanted)?, library)));
    let (name, home) = found.ok_or_else(|| Diagnostic::new(format!("there is no entry point `{path}`")))?;
    run(&|| Program::load_function(name, home, libraries, options), options, &mut |_, _| {})
}

fn run<'a>(
    load: &dyn Fn() -> Result<Program<'a>, Error>,
    options: &Options,
    observer: Observer,
) -> Result<Compiled, Error> {
    let mut compilation = legalise(load()?, options, false, observer)?;
    let cx = &compilation.program.cx;
    if !cx.native_i64 && compilation.units.iter().any(|unit| native_i64::is_needed(cx, unit)) {
        drop(compilation);
        compilation = legalise(load()?, options, true, observer)?;
    }
    compilation.program.check(reachable_faults(&compilation.program.cx, &compilation.units))?;
    lower(&mut compilation, observer).map_err(|fault| compilation.program.error(vec![*fault]))
}

/// Afterwards values are legal, and as much is constant or unreachable as will ever be.
fn legalise<'a, 'o>(
    mut program: Program<'a>,
    options: &'o Options,
    native_i64: bool,
    observer: Observer,
) -> Result<Compilation<'a, 'o>, Error> {
    program.cx.native_i64 = native_i64 || program.cx.platform.has_every_integer;
    let declarations = Declarations::read(&mut program, options).map_err(|fault| program.error(vec![*fault]))?;
    let mut compilation = Compilation::new(program, declarations, options);
    run_passes(&mut compilation, LEGALISING, observer).map_err(|fault| compilation.program.error(vec![*fault]))?;
    Ok(compilation)
}

fn run_passes(compilation: &mut Compilation, passes: &[Pass], observer: Observer) -> Fallible {
    for pass in passes {
        if (pass.applies)(compilation.program.cx.platform) {
            (pass.run)(compilation)?;
            if compilation.options.check_passes {
                invariants::check(compilation, pass)?;
            }
            let Program { module, cx, .. } = &compilation.program;
            observer(pass.name, &Listing { module, cx, units: &compilation.units });
        }
    }
    Ok(())
}

fn reachable_faults(cx: &Context, units: &[Unit]) -> Vec<Fault> {
    let functions = units.iter().map(|unit| &unit.function).filter(|_| !cx.deferred.is_empty());
    let ops = functions.flat_map(|f| f.live_insts().into_iter().map(|value| f[value].op));
    ops.filter_map(|op| if let Op::Fail(index) = op { Some(cx.deferred[index as usize].clone()) } else { None })
        .collect()
}

fn lower(compilation: &mut Compilation, observer: Observer) -> Fallible<Compiled> {
    run_passes(compilation, LOWERING, observer)?;
    let Compilation { program, units, options, .. } = compilation;
    let emitted = emit::emit(&program.cx, units, options, &|at| program.frames(at).next())?;
    let environment = program.cx.platform.environment();
    validate::validate(&emitted.words, environment)
        .map_err(|invalid| blame(&program.cx, units, &emitted.positions, &invalid))?;
    let mut reflection = describe::describe(&program.cx, units, emitted.requirements);
    if program.cx.platform.is_wgpu() {
        reflection.requirements.wgpu_features =
            naga::features::needed(&program.cx, units, &reflection.requirements.capabilities);
    }
    Ok(Compiled { words: emitted.words, reflection, environment, imports: program.take_imports() })
}

/// Only the validator checks the operands of a SPIR-V instruction that the program names, and how the decorations
/// that it gives fit together. Any other invalid instruction is our fault.
fn blame(cx: &Context, units: &[Unit], positions: &[Position], invalid: &Invalid) -> Box<Fault> {
    let at = invalid.instruction_index().and_then(|index| positions.get(index).copied());
    // An entry point answers for how its variables fit together.
    let has_unchecked_variables =
        |unit: &Unit| unit.variables(cx).iter().any(|&root| cx.unchecked.contains(&cx[root].at));
    let is_unchecked = |at: &Position| {
        cx.unchecked.contains(at) || units.iter().any(|unit| unit.at == *at && has_unchecked_variables(unit))
    };
    match at.filter(is_unchecked) {
        Some(at) => fault!("this makes invalid SPIR-V: {invalid}").at(at),
        None => Fault::internal(format_args!("the module is invalid: {invalid}")),
    }
}
