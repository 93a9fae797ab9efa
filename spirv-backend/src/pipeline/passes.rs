//! The passes, in their order. docs/architecture.md explains why it is this one.

use super::invariants::{self, Invariant};
use crate::diagnostic::Fallible;
use crate::dialect::{self, Declarations};
use crate::expand::Expander;
use crate::inline::indirect::Round;
use crate::inline::{self, Callees};
use crate::ir::{Builder, Op, Unit};
use crate::link::Program;
use crate::optimise::{self, Reach};
use crate::reflection::Stage;
use crate::split::{self, native_i64};
use crate::stages::table::WITH_WORKGROUPS;
use crate::target::Platform;
use crate::{Options, memory, naga, stages, structure};

pub struct Compilation<'a, 'o> {
    pub program: Program<'a>,
    pub options: &'o Options,
    pub units: Vec<Unit>,
    declarations: Declarations,
    expander: Expander,
    callees: Callees,
}

pub struct Pass {
    pub name: &'static str,
    pub applies: fn(Platform) -> bool,
    pub run: fn(&mut Compilation) -> Fallible,
    /// What holds of every instruction from this pass on.
    pub establishes: Invariant,
}

const fn pass(
    name: &'static str,
    applies: fn(Platform) -> bool,
    run: fn(&mut Compilation) -> Fallible,
    establishes: Invariant,
) -> Pass {
    Pass { name, applies, run, establishes }
}

const ALL: fn(Platform) -> bool = |_| true;
const LOGICAL: fn(Platform) -> bool = |platform| !platform.has_physical_pointers();
const PHYSICAL: fn(Platform) -> bool = Platform::has_physical_pointers;
const WGPU: fn(Platform) -> bool = Platform::is_wgpu;
const STRUCTURED: fn(Platform) -> bool = |platform| !platform.allows_any_flow;
const UNSTRUCTURED: fn(Platform) -> bool = |platform| platform.allows_any_flow;

/// After these, whatever the target cannot do is either gone or an error.
pub const LEGALISING: &[Pass] = &[
    pass("expand", ALL, expand, invariants::EXPANDED),
    pass(
        "split",
        ALL,
        |c| split::split(&c.program.module, &c.declarations, &mut c.program.cx, &mut c.units),
        invariants::SPLIT,
    ),
    pass(
        "inline",
        Platform::inlines_everything,
        |c| c.callees.inline(&mut c.program.cx, &mut c.units, &|callee| c.expander.sites(callee)),
        invariants::INLINED,
    ),
    pass("promote", ALL, |c| (0..c.units.len()).try_for_each(|unit| promote(c, unit)), invariants::NOTHING_NEW),
    pass("indirect-calls", Platform::inlines_everything, resolve_calls, invariants::DIRECT),
    pass("wgpu-interface", WGPU, split_interface, invariants::NOTHING_NEW),
    pass("settle", ALL, settle, invariants::SETTLED),
];

pub const LOWERING: &[Pass] = &[
    pass("texts", LOGICAL, read_texts, invariants::TEXTS_READ),
    pass("bind", LOGICAL, bind, invariants::BOUND),
    pass("device-addresses", LOGICAL, |c| c.each(memory::device_addresses::widen), invariants::NOTHING_NEW),
    pass("addresses", LOGICAL, |c| memory::addresses::assign(&mut c.program.cx, &mut c.units), invariants::ADDRESSED),
    pass(
        "sampling-offsets",
        LOGICAL,
        |c| c.each(memory::sampling_offsets::make_constant),
        invariants::CONSTANT_OFFSETS,
    ),
    pass("resolve", LOGICAL, |c| c.each(memory::resolve::resolve), invariants::RESOLVED),
    pass("matrices", LOGICAL, |c| c.each(memory::matrices::skip_padding), invariants::NOTHING_NEW),
    pass("push-constants", LOGICAL, |c| c.each(memory::push_constants::copy_where_divergent), invariants::NOTHING_NEW),
    pass("ordering", LOGICAL, |c| c.each(memory::ordering::strengthen), invariants::ORDERED),
    pass(
        "shape",
        LOGICAL,
        |c| memory::shape::choose_representations(&mut c.program.cx, &mut c.units, c.options),
        invariants::SHAPED,
    ),
    pass("lower", LOGICAL, |c| c.each(memory::lower::lower), invariants::LOWERED),
    pass("lower-kernel", PHYSICAL, |c| c.each(memory::kernel::lower), invariants::LOWERED),
    pass("pointers", ALL, |c| c.each(memory::lower_pointers), invariants::PLAIN_POINTERS),
    pass("discards", LOGICAL, |c| c.each(stages::lower_discards), invariants::NOTHING_NEW),
    pass("barriers", STRUCTURED, survive_traps, invariants::NOTHING_NEW),
    pass("wgpu-expansions", WGPU, |c| c.each(naga::expansions::expand), invariants::NOTHING_NEW),
    pass("simplify", ALL, simplify, invariants::NOTHING_NEW),
    pass("signs", LOGICAL, |c| c.each(naga::signs::spell_out), invariants::NOTHING_NEW),
    pass("structure", STRUCTURED, |c| c.each(structure::structure), invariants::STRUCTURED),
    pass("loop-hints", UNSTRUCTURED, |c| c.each(mark_loops), invariants::NOTHING_NEW),
    pass("stages", LOGICAL, check_stages, invariants::NOTHING_NEW),
    pass("wgpu-limits", WGPU, check_for_wgpu, invariants::NOTHING_NEW),
];

impl<'a, 'o> Compilation<'a, 'o> {
    pub fn new(program: Program<'a>, declarations: Declarations, options: &'o Options) -> Self {
        Self {
            program,
            options,
            units: Vec::new(),
            declarations,
            expander: Expander::default(),
            callees: Callees::default(),
        }
    }

    fn builder(&mut self, unit: usize) -> Builder<'_> {
        let unit = &mut self.units[unit];
        self.program.cx.has_helpers = unit.stage() == Some(Stage::Fragment);
        Builder::new(&mut self.program.cx, &mut unit.function).blaming(unit.at)
    }

    fn each(&mut self, pass: fn(&mut Builder) -> Fallible) -> Fallible {
        (0..self.units.len())
            .try_for_each(|unit| pass(&mut self.builder(unit)).map_err(|fault| fault.at(self.units[unit].at)))
    }
}

fn expand(c: &mut Compilation) -> Fallible {
    c.units = c.expander.module(&mut c.program, &mut c.declarations, c.options)?;
    let cx = &mut c.program.cx;
    cx.native_i64 |= cx.platform.linkage && c.units.iter().any(|unit| native_i64::crosses_modules(cx, unit));
    Ok(())
}

fn promote(c: &mut Compilation, unit: usize) -> Fallible {
    let entry = c.units[unit].entry_point().cloned();
    let b = &mut c.builder(unit);
    if !b.cx.platform.is_opencl() {
        stages::fix_workgroup_size(b, entry.as_ref())?;
    }
    optimise::simplify(b)?;
    let is_alone = entry.is_some() && !b.cx.platform.keeps_calls;
    // A function that is yet to be called through a pointer may use the private globals too.
    let is_indirect = |op| matches!(op, Op::CallThrough(_));
    let is_whole = !b.f.has_had(|inst| is_indirect(inst.op))
        || !b.f.live_insts().into_iter().any(|value| is_indirect(b.f[value].op));
    let reach = match (is_whole, is_alone) {
        (false, _) => Reach::Locals,
        (true, false) => Reach::Constants,
        (true, true) => Reach::Everything,
    };
    optimise::promote_locals(b, reach)
}

/// The functions that turn out to be called go through the earlier passes first.
fn resolve_calls(c: &mut Compilation) -> Fallible {
    for unit in 0..c.units.len() {
        while let Some(mut round) = Round::plan(&Builder::new(&mut c.program.cx, &mut c.units[unit].function)) {
            round.functions().into_iter().try_for_each(|function| c.program.read_function(function))?;
            round.drop_misfits(&c.program.module, &c.program.cx);
            let mut targets = round.functions();
            targets.retain(|&target| c.program.module[target].body().is_some());
            let mut prepared = c.expander.targets(&mut c.program, &mut c.declarations, c.options, &targets)?;
            let Program { module, cx, .. } = &mut c.program;
            split::split(module, &c.declarations, cx, &mut prepared)?;
            c.callees.inline(cx, &mut prepared, &|callee| c.expander.sites(callee))?;
            c.units.append(&mut prepared);
            let b = &mut Builder::new(cx, &mut c.units[unit].function);
            round.apply(b, module, &c.callees)?;
            c.callees.finish_calls(b)?;
            promote(c, unit)?;
        }
    }
    Ok(())
}

fn settle(c: &mut Compilation) -> Fallible {
    c.callees = Callees::default();
    inline::drop_uncalled(&mut c.units);
    c.each(optimise::finish_promotion)?;
    (0..c.units.len()).try_for_each(|unit| {
        let entry = c.units[unit].entry_point().cloned();
        optimise::drop_known_branches(&mut c.builder(unit), entry.as_ref())
    })
}

fn split_interface(c: &mut Compilation) -> Fallible {
    naga::interface::split_aggregates(&mut c.program.cx, &mut c.units);
    (0..c.units.len()).try_for_each(|unit| promote(c, unit))
}

fn check_for_wgpu(c: &mut Compilation) -> Fallible {
    c.each(naga::expansions::hide_cancellations)?;
    for unit in &c.units {
        naga::limits::check(&c.program.cx, unit)?;
        naga::interface::mark_flat(&mut c.program.cx, unit);
    }
    c.each(naga::expansions::hide_constants)
}

fn read_texts(c: &mut Compilation) -> Fallible {
    let Program { module, cx, .. } = &mut c.program;
    c.units
        .iter_mut()
        .try_for_each(|unit| memory::printing::read_texts(&mut Builder::new(cx, &mut unit.function), module))
}

fn bind(c: &mut Compilation) -> Fallible {
    memory::bind::bind(&mut c.program.cx, &mut c.units)?;
    let mut cx = std::mem::take(&mut c.program.cx);
    dialect::name_members(&c.program, &mut cx);
    c.program.cx = cx;
    Ok(())
}

fn survive_traps(c: &mut Compilation) -> Fallible {
    let mut with_workgroups: Vec<_> = (0..c.units.len()).collect();
    with_workgroups.retain(|&unit| c.units[unit].stage().is_some_and(|stage| WITH_WORKGROUPS.has(stage)));
    with_workgroups.into_iter().try_for_each(|unit| structure::survive_traps(&mut c.builder(unit)))
}

fn simplify(c: &mut Compilation) -> Fallible {
    c.each(|b| {
        optimise::share_common_values(b.f);
        optimise::simplify(b)?;
        optimise::branches_to_selects(b)
    })?;
    inline::drop_uncalled(&mut c.units);
    Ok(())
}

fn mark_loops(b: &mut Builder) -> Fallible {
    structure::mark_loops(b.f);
    Ok(())
}

fn check_stages(c: &mut Compilation) -> Fallible {
    for unit in &mut c.units {
        memory::bind::check_sharing(&c.program.cx, unit)?;
        stages::widen_patch_barriers(&mut c.program.cx, unit);
        stages::check(&mut c.program.cx, unit)?;
    }
    Ok(())
}
