//! Entry points, and what their call trees use.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, ExecutionMode as Mode, ExecutionModel as Model, Op};

use super::stages::{self, Stages};
use super::{interfaces, modes};
use crate::validate::module::{Inst, Module};
use crate::validate::{Invalid, operands};

pub struct EntryPoint<'m, 'a> {
    pub inst: Inst<'m, 'a>,
    pub model: Model,
    /// Each with the instruction that sets it.
    pub modes: FxHashMap<Mode, Inst<'m, 'a>>,
    /// The global variables that its call tree uses.
    pub variables: Vec<Inst<'m, 'a>>,
}

/// The functions that run under `MaximallyReconvergesKHR`.
pub struct Reconverging(FxHashSet<u32>);

impl Reconverging {
    pub fn reconverges(&self, function: Inst) -> bool {
        self.0.contains(&function.index)
    }
}

/// For each function's index, the instructions that matter to an entry point that reaches it: callees, global
/// variables, and what only some stages may run.
type Summaries<'m, 'a> = FxHashMap<u32, Vec<Inst<'m, 'a>>>;

pub fn check(module: &Module) -> Result<Reconverging, Invalid> {
    let declarations = || module.globals().filter(|inst| inst.op == Op::EntryPoint);
    let mut modes: FxHashMap<u32, Vec<Inst>> = declarations().map(|inst| (inst.arg(1), Vec::new())).collect();
    for inst in module.globals().filter(|inst| matches!(inst.op, Op::ExecutionMode | Op::ExecutionModeId)) {
        let list = modes.get_mut(&inst.arg(0)).ok_or_else(|| inst.breaks(format_args!("this needs an entry point")))?;
        list.push(inst);
    }
    let summaries = summarise(module);
    for callee in summaries.values().flatten().filter(|inst| inst.op == Op::Function) {
        ensure!(callee, !modes.contains_key(&callee.id), "an entry point cannot be called");
    }

    let mut names = FxHashSet::default();
    let mut reconverging = FxHashSet::default();
    for inst in declarations() {
        let Some(model) = Model::from_u32(inst.arg(0)) else { continue };
        let function = inst.operand(1);
        ensure!(inst, function.op == Op::Function && function.ty().op == Op::TypeVoid, "this needs a void function");
        ensure!(inst, model == Model::Kernel || function.operand(1).args.len() == 1, "a shader has no parameters");
        ensure!(inst, !function.is_decorated(Decoration::LinkageAttributes), "an entry point has no linkage");
        ensure!(
            inst,
            names.insert((model, operands::string(&inst.args[2..]))),
            "two entry points share a name and a stage"
        );

        let mut entry = EntryPoint { inst, model, modes: FxHashMap::default(), variables: Vec::new() };
        modes[&function.id].iter().try_for_each(|&mode| modes::add(mode, &mut entry))?;
        modes::check(&entry)?;
        let functions = entry.walk(function, &summaries)?;
        if entry.modes.contains_key(&Mode::MaximallyReconvergesKHR) {
            reconverging.extend(functions);
        }
        interfaces::check(&entry)?;
    }
    Ok(Reconverging(reconverging))
}

fn summarise<'m, 'a>(module: &'m Module<'a>) -> Summaries<'m, 'a> {
    let mut summaries = Summaries::default();
    let mut last_user = vec![0; module.records.len()];
    for inst in module.from(1).filter(|inst| inst.block != 0) {
        for &id in inst.uses() {
            let def = module.def(id);
            let notable = match def.op {
                Op::Function => matches!(inst.op, Op::FunctionCall),
                Op::Variable | Op::UntypedVariableKHR => def.function == 0 && !super::ids::only_mentions(inst),
                _ => false,
            };
            if notable && std::mem::replace(&mut last_user[def.index as usize], inst.function) != inst.function {
                summaries.entry(inst.function).or_default().push(def);
            }
        }
        if stages::restriction(inst).is_some() {
            summaries.entry(inst.function).or_default().push(inst);
        }
    }
    summaries
}

impl<'m, 'a> EntryPoint<'m, 'a> {
    pub fn is(&self, stages: Stages) -> bool {
        stages::of(self.model) & stages != 0
    }

    /// How many of these modes it has.
    pub fn count(&self, among: &[Mode]) -> usize {
        among.iter().filter(|mode| self.modes.contains_key(mode)).count()
    }

    pub fn mode_operand(&self, mode: Mode) -> Option<u32> {
        self.modes.get(&mode).map(|inst| inst.arg(2))
    }

    /// Visits the call tree depth first, and returns the indices of its functions.
    fn walk(&mut self, root: Inst, summaries: &Summaries<'m, 'a>) -> Result<Vec<u32>, Invalid> {
        let visit =
            |function: Inst| (function.index, summaries.get(&function.index).map_or(&[][..], Vec::as_slice).iter());
        let mut seen = FxHashSet::default();
        let mut finished = FxHashSet::default();
        let mut stack = vec![visit(root)];
        while let Some((function, rest)) = stack.last_mut() {
            let Some(&inst) = rest.next() else {
                finished.insert(*function);
                stack.pop();
                continue;
            };
            match inst.op {
                Op::Function if seen.insert(inst.index) => stack.push(visit(inst)),
                Op::Function => {
                    ensure!(
                        inst,
                        finished.contains(&inst.index) || !inst.module.is_vulkan(),
                        "Vulkan has no recursion"
                    );
                }
                Op::Variable | Op::UntypedVariableKHR => self.variables.extend(seen.insert(inst.index).then_some(inst)),
                _ => stages::check(inst, self)?,
            }
        }
        Ok(finished.into_iter().collect())
    }
}
