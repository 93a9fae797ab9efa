//! Writes functions: their blocks in structured order, with block parameters as phis.

use spirv::{
    Decoration, FunctionParameterAttribute, LinkageType, LoopControl, Op as S, SelectionControl, StorageClass,
};

use super::stream::Stream;
use super::{Emitter, Id, Section};
use crate::ir::{
    BlockId, Cfg, Compound, Constant, Edge, EdgeId, Exit, Function, Hint, Merge, Parameter, Role, RootId, SymbolId,
    Transfer, Type, Unit, Value,
};
use crate::reflection::Stage;

/// The function that is being written.
#[derive(Default)]
pub struct Body {
    pub variables: Stream,
    /// Follows the variables: a kernel's casts of them to byte pointers.
    prologue: Stream,
    code: Stream,
    /// By index, where zero stands for what has no id yet.
    values: Vec<Id>,
    function_variables: Vec<Id>,
    /// What each root that has been mentioned stands for.
    roots: rustc_hash::FxHashMap<RootId, Id>,
    line: Option<[u32; 3]>,
    pub stage: Option<Stage>,
    pub summary: Summary,
}

/// What an entry point must know of a function that it runs.
#[derive(Default)]
pub struct Summary {
    /// The global variables that belong on an interface list.
    pub interface: Vec<Id>,
    pub callees: Vec<SymbolId>,
    /// The widths of the floats whose NaNs, infinities and signed zeros matter.
    pub strict_widths: Vec<u32>,
    pub has_exact_arithmetic: bool,
    pub writes_resources: bool,
}

impl Emitter<'_> {
    pub(super) fn function(&mut self, unit: &Unit) -> Summary {
        let f = &unit.function;
        let id = self.functions[&unit.symbol];
        self.body = Body {
            values: vec![0; f.len()],
            function_variables: vec![0; f.variables.len()],
            stage: unit.stage(),
            ..Body::default()
        };
        self.at = unit.at;
        // Many built-ins need one of several capabilities, and the stage's own is the one to take.
        unit.stage().into_iter().for_each(|stage| self.require(stage.facts().capability));
        let parameters = &f[BlockId::ENTRY].parameters;
        let types = [unit.result].into_iter().chain(parameters.iter().map(|&parameter| f[parameter].ty));
        let types: Vec<_> = types.map(|ty| self.value_type(ty)).collect();
        let signature = self.declare(S::TypeFunction, None, &types);
        let mut head = Stream::default();
        head.push(S::Function, &[types[0], id, 0, signature], unit.at);
        for ((&parameter, &ty), declared) in parameters.iter().zip(&types[1..]).zip(&unit.parameters) {
            let id = self.value(parameter);
            head.push(S::FunctionParameter, &[ty, id], unit.at);
            self.describe_parameter(id, f[parameter].ty, declared);
        }
        self.name(&[id], &unit.name);
        match unit.role {
            Role::Export => self.link(id, &unit.name, LinkageType::Export),
            Role::Import => self.link(id, &unit.name, LinkageType::Import),
            Role::Entry(_) | Role::Internal | Role::Callee | Role::Kept => {}
        }
        let section = if matches!(unit.role, Role::Import) {
            Section::Imports
        } else {
            let entry = self.blocks(f, unit.result);
            head.push(S::Label, &[entry], unit.at);
            Section::Definitions
        };
        for output in unit.promised_outputs(self.cx) {
            self.root(output, None);
        }
        let body = std::mem::take(&mut self.body);
        for part in [&head, &body.variables, &body.prologue, &body.code] {
            self.sections[section as usize].append(part);
        }
        self.write(section, S::FunctionEnd, &[]);
        body.summary
    }

    fn describe_parameter(&mut self, id: Id, ty: Type, declared: &Parameter) {
        self.name(&[id], declared.name.as_deref().filter(|name| name.parse::<u32>().is_err()).unwrap_or_default());
        let attributes = &declared.attributes;
        if let Some(&Compound::TypedPointer { pointee, .. }) = self.cx.types.get(ty)
            && let Some(&Compound::Block(root)) = self.cx.types.get(pointee)
        {
            self.variables[root.index()] = id;
        } else if attributes.byval.is_some() {
            self.decorate(id, Decoration::FuncParamAttr, &[FunctionParameterAttribute::ByVal as u32]);
        } else if ty.is_pointer() {
            if attributes.noalias {
                self.decorate(id, Decoration::FuncParamAttr, &[FunctionParameterAttribute::NoAlias as u32]);
            }
            if attributes.volatile {
                self.decorate(id, Decoration::Volatile, &[]);
            }
            // The runtime aligns local memory by this, since all that it sees of the type is bytes.
            if let Some(align) = attributes.align.filter(|&align| align > 1).and_then(|align| u32::try_from(align).ok())
            {
                self.decorate(id, Decoration::Alignment, &[align]);
            }
        }
    }

    /// The id of a value, or the word of a literal.
    pub(super) fn value(&mut self, value: Value) -> u32 {
        if !value.is_constant() {
            if self.body.values[value.index()] == 0 {
                self.body.values[value.index()] = self.fresh();
            }
            return self.body.values[value.index()];
        }
        match self.cx.constants.get(value) {
            Some(Constant::Literal(word)) => *word,
            Some(Constant::Bytes(text)) => self.string(&String::from_utf8_lossy(text)),
            Some(Constant::Variable(root)) => self.root(*root, None),
            Some(Constant::Root(root)) if self.cx.platform.has_physical_pointers() => {
                self.root(*root, Some(self.cx.constants.ty(value)))
            }
            _ => self.constant(value),
        }
    }

    /// A root's variable, which a kernel casts to a byte pointer.
    fn root(&mut self, root: RootId, cast_to: Option<Type>) -> Id {
        if let Some(&known) = self.body.roots.get(&root) {
            return known;
        }
        let mut id = self.variable(root);
        let variable = &self.cx[root];
        if variable.is_stage_variable() || variable.class != StorageClass::Function && self.cx.platform.has_spirv(4) {
            self.body.summary.interface.push(id);
        }
        self.body.summary.writes_resources |=
            variable.binding().is_some() && variable.representation.as_ref().is_some_and(|variable| variable.written);
        if let Some(ty) = cast_to {
            let operands = [self.type_id(ty), self.fresh(), id];
            self.body.prologue.push(S::Bitcast, &operands, self.at);
            id = operands[1];
        }
        *self.body.roots.entry(root).or_insert(id)
    }

    /// A variable that was too costly to turn into values. Narrow integers rely on its starting as zero.
    pub(super) fn function_variable(&mut self, f: &Function, variable: u32) -> Id {
        if self.body.function_variables[variable as usize] == 0 {
            let ty = self.type_id(f.variables[variable as usize]);
            let zero = self.number(f.variables[variable as usize], 0);
            let pointer = self.pointer_type(StorageClass::Function, ty);
            self.body.function_variables[variable as usize] =
                self.new_variable(pointer, StorageClass::Function, Some(zero));
        }
        self.body.function_variables[variable as usize]
    }

    pub(super) fn code(&mut self, opcode: S, operands: &[u32]) {
        self.check_length(opcode, operands);
        self.body.code.push(opcode, operands, self.at);
    }

    /// Writes all but the first label, which it returns.
    fn blocks(&mut self, f: &Function, result: Type) -> Id {
        let cfg = Cfg::structured(f);
        let edges_into = cfg.edges_into();
        let first_label = self.bound;
        self.bound += cfg.order.len() as u32;
        let label = |block: BlockId| first_label + cfg.position(block);
        for &block in &cfg.order {
            // The order also counts being a merge block as an edge.
            let edge = |&(from, index): &EdgeId| Some((label(from), f[from].exit.edges.get(index)?));
            let edges: Vec<_> = edges_into[block.index()].iter().filter_map(edge).collect();
            if block != BlockId::ENTRY {
                self.code(S::Label, &[label(block)]);
                self.phis(f, block, &edges);
            }
            self.body.line = None;
            for &value in &f[block].insts {
                self.at = f[value].at;
                self.line();
                self.instruction(f, value);
            }
            let is_entered = block == BlockId::ENTRY || !edges.is_empty();
            if is_entered || f[block].exit.transfer == Transfer::Ended {
                self.exit(&f[block].exit, result, &label);
            } else {
                // After `OpUnreachable`, naga would take a switch's case to fall through.
                self.exit(&Exit::default(), result, &label);
            }
        }
        first_label
    }

    fn phis(&mut self, f: &Function, block: BlockId, edges: &[(Id, &Edge)]) {
        for (index, &parameter) in f[block].parameters.iter().enumerate() {
            let mut operands = vec![self.value_type(f[parameter].ty), self.value(parameter)];
            for &(from, edge) in edges {
                operands.extend([self.value(edge.arguments[index]), from]);
            }
            self.code(S::Phi, &operands);
        }
    }

    fn line(&mut self) {
        let Some(frame) = self.options.line_info.then(|| (self.lines)(self.at)).flatten() else { return };
        let line = [self.string(&frame.file), frame.line, frame.column];
        if self.body.line.replace(line) != Some(line) {
            self.code(S::Line, &line);
        }
    }

    fn exit(&mut self, exit: &Exit, result: Type, label: &dyn Fn(BlockId) -> Id) {
        let operand = exit.operand.map(|operand| self.value(operand));
        let selection = match exit.hint {
            Hint::Flatten => SelectionControl::FLATTEN,
            Hint::DontFlatten => SelectionControl::DONT_FLATTEN,
            _ => SelectionControl::NONE,
        };
        match exit.merge {
            Some(Merge::Selection(merge)) => self.code(S::SelectionMerge, &[label(merge), selection.bits()]),
            Some(Merge::Loop { merge, continuing }) => {
                let control = match exit.hint {
                    Hint::UnrollBy(count) if self.cx.platform.has_spirv(4) => {
                        vec![LoopControl::PARTIAL_COUNT.bits(), count]
                    }
                    Hint::Unroll | Hint::UnrollBy(_) => vec![LoopControl::UNROLL.bits()],
                    Hint::DontUnroll => vec![LoopControl::DONT_UNROLL.bits()],
                    _ => vec![LoopControl::NONE.bits()],
                };
                self.code(S::LoopMerge, &[&[label(merge), label(continuing)], &control[..]].concat());
            }
            None => {}
        }
        let mut operands: Vec<_> = operand.into_iter().collect();
        for (index, edge) in exit.edges.iter().enumerate() {
            if let (Transfer::Switch(cases), 1..) = (&exit.transfer, index) {
                operands.extend(self.case_words(cases[index - 1]));
            }
            operands.push(label(edge.target));
        }
        let opcode = match exit.transfer {
            Transfer::Jump => S::Branch,
            Transfer::Branch => S::BranchConditional,
            Transfer::Switch(_) => S::Switch,
            Transfer::Ended => return,
            // `OpUnreachable` would let the driver assume anything of a path that a front end was wrong about.
            Transfer::Return | Transfer::Trap | Transfer::Unreachable if result.is_void() => S::Return,
            Transfer::Return | Transfer::Trap | Transfer::Unreachable => {
                operands = vec![operand.unwrap_or_else(|| self.number(result, 0))];
                S::ReturnValue
            }
        };
        self.code(opcode, &operands);
    }
}
