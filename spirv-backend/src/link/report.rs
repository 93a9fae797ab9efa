//! Turns faults into diagnostics, with their lines in the IR and in the source that it came from.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Program;
use crate::diagnostic::{Fault, Frame, Position};
use crate::ir::{Constant, Definition, SymbolId, Value};
use crate::limits::MAX_ERRORS;
use crate::parse::{self, debug_info::DebugNode};
use crate::{Diagnostic, Error, Location};

/// The place in the source that a location, a function or a variable has.
fn frame(node: DebugNode) -> Option<Frame> {
    let node = if node.kind == "DIGlobalVariableExpression" { node.node("var")? } else { node };
    let file = node.scopes().find_map(|scope| scope.node("file"))?;
    let function = node.scopes().find(|scope| scope.kind == "DISubprogram");
    Some(Frame {
        function: function.map(|function| function.text("name").into_owned()).unwrap_or_default(),
        directory: file.text("directory").into_owned(),
        file: file.text("filename").into_owned(),
        line: node.number("line").filter(|&line| line != 0)? as u32,
        column: node.number("column").unwrap_or(0) as u32,
    })
}

impl Program<'_> {
    /// The debug info of the instruction or the symbol at a position.
    pub fn debug_node(&self, owner: Position) -> Option<DebugNode<'_>> {
        let listed = &self.module.debug_info;
        let mut nodes = self.debug_nodes.borrow_mut();
        let (indexed, by_owner) = &mut *nodes;
        by_owner.extend(listed[std::mem::replace(indexed, listed.len())..].iter().copied());
        let at = *by_owner.get(&owner)?;
        let file = &self.files[self.file_at(at)];
        DebugNode::at(&file.source.text, &file.index, (at - file.base) as usize)
    }

    /// The numbered nodes of the shader's own file.
    pub fn own_debug_nodes(&self) -> impl Iterator<Item = DebugNode<'_>> {
        let file = &self.files[0];
        file.index.nodes().filter_map(|offset| DebugNode::at(&file.source.text, &file.index, offset))
    }

    /// Where a position lies in the source, and then each call that the front end inlined it into.
    pub fn frames(&self, at: Position) -> impl Iterator<Item = Frame> {
        self.debug_node(at).into_iter().flat_map(DebugNode::inlined_calls).filter_map(frame)
    }

    pub fn check(&self, faults: Vec<Fault>) -> Result<(), Error> {
        if faults.is_empty() { Ok(()) } else { Err(self.error(faults)) }
    }

    /// Finds the lines of the first faults.
    pub fn error(&self, mut faults: Vec<Fault>) -> Error {
        faults.sort_by_key(|fault| fault.at);
        faults.dedup_by_key(|fault| fault.at);
        let kind = faults.iter().map(|fault| fault.kind).max().unwrap_or_default();
        let kind = if self.is_loaded { kind } else { kind.before_compiling() };
        let mut diagnostics: Vec<_> = faults.into_iter().take(MAX_ERRORS).map(|fault| self.diagnostic(fault)).collect();
        diagnostics.dedup_by(|a, b| a.location.is_none() && (&a.message, &a.origin) == (&b.message, &b.origin));
        Error { kind, diagnostics }
    }

    fn diagnostic(&self, fault: Fault) -> Diagnostic {
        let mut diagnostic = Diagnostic { help: fault.help, ..Diagnostic::new(fault.message) };
        let Some(at) = fault.at else {
            let name = self.files.first().map_or("", |file| &file.source.name);
            return Diagnostic { message: format!("{name}: {}", diagnostic.message), ..diagnostic };
        };
        let frames = self.frames(at).chain(self.calls_to(at).into_iter().flat_map(|call| self.frames(call)));
        diagnostic.set_frames(self.declaration_of_resource(at).map_or_else(|| frames.collect(), |frame| vec![frame]));
        let file = &self.files[self.file_at(at)];
        // No one wants to read the IR of a crate, unless there is nothing else to show.
        if !file.index.is_generated || diagnostic.origin.is_none() {
            let start = (at - file.base) as usize;
            let end = start + file.source.text.get(start..).map_or(0, parse::token_length);
            diagnostic.location = Some(Location::new(&file.source.name, &file.source.text, start..end));
        }
        diagnostic
    }

    /// clang makes a resource's handle in a constructor, under whichever line it saw last.
    fn declaration_of_resource(&self, at: Position) -> Option<Frame> {
        let resource = self.cx.roots.iter().find(|root| root.at == at && root.binding().is_some())?;
        let declares = |node: &DebugNode| node.kind == "DIGlobalVariable" && node.text("name") == resource.name;
        self.own_debug_nodes().find(declares).and_then(frame)
    }

    /// The shortest chain of calls from a crate's entry point to a position, innermost first.
    fn calls_to(&self, at: Position) -> Vec<Position> {
        let module = &self.module;
        let is_before = |id: &SymbolId| module[*id].at <= at && !matches!(module[*id].definition, Definition::Alias(_));
        let holder = module.symbol_ids().filter(is_before).max_by_key(|&id| module[id].at);
        let Some(holder) = holder.filter(|&id| self.cx.is_rust && module[id].body().is_some()) else {
            return Vec::new();
        };
        let mut queue: VecDeque<_> = self.own_symbols().filter(|&id| module[id].body().is_some()).collect();
        let mut users: FxHashMap<_, _> = queue.iter().map(|&id| (id, None)).collect();
        while let Some(user) = queue.pop_front() {
            for (used, site) in self.uses(user) {
                users.entry(used).or_insert_with(|| {
                    queue.push_back(used);
                    Some((user, site))
                });
            }
        }
        let user_of = |id: SymbolId| users.get(&id).copied().flatten();
        std::iter::successors(user_of(holder), |&(user, _)| user_of(user)).filter_map(|(_, site)| site).collect()
    }

    /// The symbols that a function or an initialiser mentions, each with the instruction that does so.
    fn uses(&self, user: SymbolId) -> Vec<(SymbolId, Option<Position>)> {
        let mut constants: Vec<(Value, Option<Position>)> = Vec::new();
        if let Definition::Global(global) = &self.module[user].definition {
            constants.extend(global.initializer.map(|value| (value, None)));
        } else if let Some(f) = self.module[user].body() {
            for value in f.live_insts().into_iter().rev() {
                constants.extend(f.operands(value).iter().map(|&operand| (operand, Some(f[value].at))));
            }
        }
        let mut found = Vec::new();
        while let Some((value, site)) = constants.pop() {
            if let Some(Constant::Aggregate(members) | Constant::Expression(_, members)) = self.cx.constants.get(value)
            {
                constants.extend(members.iter().map(|&member| (member, site)));
            }
            found.extend(self.module.symbol_of(&self.cx, value).map(|used| (used, site)));
        }
        found
    }
}
