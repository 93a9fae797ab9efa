//! The functions of the output, as they pass down the pipeline.

use spirv::{ExecutionMode, StorageClass};

use super::{Cfg, Context, Function, Module, Parameter, RootId, SymbolId, Type, Value};
use crate::diagnostic::Position;
use crate::reflection::{KernelArgument, Stage};

#[derive(Clone)]
pub struct Unit {
    pub symbol: SymbolId,
    pub name: String,
    pub at: Position,
    pub role: Role,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    /// An import has an entry block with parameters, and nothing more.
    pub function: Function,
}

#[derive(Clone)]
pub enum Role {
    Entry(EntryPoint),
    Export,
    Internal,
    Import,
    /// Simplified once, to be inlined many times. It takes the parts of its parameters, and a convergence token.
    Callee,
    /// What a callee has become, so that its calls can stay. It takes and yields numbers, and touches nothing.
    Kept,
}

#[derive(Clone)]
pub struct EntryPoint {
    pub stage: Stage,
    pub name: String,
    pub workgroup_size: Option<[u32; 3]>,
    /// The specialisation constants that replace extents of that size.
    pub size_constants: [Option<Value>; 3],
    pub modes: Vec<(ExecutionMode, Vec<u32>)>,
    /// The inputs and outputs that are known to be its own, whether or not it uses them.
    pub declared: Vec<RootId>,
    pub arguments: Vec<KernelArgument>,
}

impl EntryPoint {
    pub fn new(stage: Stage, name: &str) -> Self {
        Self {
            stage,
            name: name.into(),
            workgroup_size: None,
            size_constants: [None; 3],
            modes: Vec::new(),
            declared: Vec::new(),
            arguments: Vec::new(),
        }
    }

    pub fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.modes.iter().any(|(known, _)| *known == mode)
    }

    /// A mode that is there already stays as it is.
    pub fn add_mode(&mut self, mode: ExecutionMode, literals: &[u32]) {
        if !self.has_mode(mode) {
            self.modes.push((mode, literals.to_vec()));
        }
    }
}

impl Unit {
    /// A function with the signature of a symbol, and no code yet.
    pub fn of(module: &Module, id: SymbolId, role: Role) -> Self {
        let symbol = &module[id];
        let procedure = symbol.procedure();
        Self {
            symbol: id,
            name: symbol.name.clone(),
            at: symbol.at,
            role,
            parameters: procedure.map(|procedure| procedure.parameters.clone()).unwrap_or_default(),
            result: procedure.map_or(Type::VOID, |procedure| procedure.result),
            function: Function::default(),
        }
    }

    pub fn entry_point(&self) -> Option<&EntryPoint> {
        if let Role::Entry(entry) = &self.role { Some(entry) } else { None }
    }

    pub fn stage(&self) -> Option<Stage> {
        self.entry_point().map(|entry| entry.stage)
    }

    /// The outputs that the next stage may read even if nothing writes them.
    pub fn promised_outputs(&self, cx: &Context) -> Vec<RootId> {
        let entry = self.entry_point().filter(|entry| entry.stage != Stage::Fragment);
        let is_promised = |&root: &RootId| {
            cx[root].class == StorageClass::Output
                && cx[root].size() > 0
                && cx[root].decoration(spirv::Decoration::BuiltIn).is_none()
        };
        entry.iter().flat_map(|entry| &entry.declared).copied().filter(is_promised).collect()
    }

    /// The roots that a shader's function has in the module, once memory is lowered.
    pub fn variables(&self, cx: &Context) -> Vec<RootId> {
        let mut roots = self.function.mentions(&Cfg::of(&self.function).order, |value| cx.constants.variable(value));
        roots.extend(self.promised_outputs(cx));
        roots.sort_unstable();
        roots.dedup();
        roots
    }
}
