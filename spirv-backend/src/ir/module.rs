//! A module as it was parsed. Passes read it and build their own functions.

use std::rc::Rc;

use super::{Context, Function, Metadata, Node, Type, Value, index_type};
use crate::diagnostic::Position;

index_type!(
    /// A global name.
    SymbolId
);

#[derive(Default)]
pub struct Module {
    pub symbols: Vec<Symbol>,
    pub nodes: Vec<Node>,
    pub named_metadata: Vec<(String, Metadata)>,
    /// The position of each instruction or symbol that has a `!dbg`, with that of its node.
    pub debug_info: Vec<(Position, Position)>,
    pub triple: Option<(String, Position)>,
    pub data_layout: Option<(String, Position)>,
}

pub struct Symbol {
    pub name: String,
    pub at: Position,
    /// Whether other files can refer to it.
    pub external: bool,
    /// Whether it is kept from a library's exports, by `hidden` or by a linkage that may be discarded.
    pub hidden: bool,
    /// Whether another definition may take its place.
    pub weak: bool,
    pub attachments: Vec<(String, Metadata)>,
    pub definition: Definition,
}

pub enum Definition {
    /// Only used. LLVM allows that of intrinsics.
    Missing,
    /// A library's function, which is parsed from this position when it is called.
    Unread(Position),
    Global(Global),
    Procedure(Box<Procedure>),
    Alias(Value),
}

pub struct Global {
    pub ty: Type,
    pub space: u32,
    pub align: Option<u64>,
    pub constant: bool,
    pub initializer: Option<Value>,
}

pub struct Procedure {
    pub result: Type,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
    pub attributes: Attributes,
    pub body: Option<Function>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: Option<String>,
    pub ty: Type,
    pub attributes: Attributes,
}

/// The attributes that bear on the result.
#[derive(Clone, Default)]
pub struct Attributes {
    /// Keys with their values. Many functions share those of one group.
    pub strings: Vec<Rc<[String; 2]>>,
    pub groups: Vec<u64>,
    pub kernel: bool,
    pub noreturn: bool,
    pub noalias: bool,
    /// Whether all accesses through a kernel's argument are volatile.
    pub volatile: bool,
    pub align: Option<u64>,
    pub dereferenceable: u64,
    pub byval: Option<Type>,
    pub sret: Option<Type>,
}

impl Attributes {
    pub fn string(&self, key: &str) -> Option<&str> {
        self.strings.iter().find(|pair| pair[0] == key).map(|pair| pair[1].as_str())
    }
}

impl Symbol {
    /// The name as a message gives it.
    pub fn label(&self) -> String {
        rustc_demangle::try_demangle(&self.name)
            .map_or_else(|_| format!("`@{}`", self.name), |path| format!("`{path:#}`"))
    }
    pub fn attachment(&self, name: &str) -> &Metadata {
        self.attachments.iter().find(|(key, _)| key == name).map_or(&Metadata::Nothing, |(_, node)| node)
    }

    pub fn procedure(&self) -> Option<&Procedure> {
        if let Definition::Procedure(procedure) = &self.definition { Some(procedure) } else { None }
    }

    pub fn body(&self) -> Option<&Function> {
        self.procedure()?.body.as_ref()
    }

    pub fn is_defined(&self) -> bool {
        match &self.definition {
            Definition::Missing => false,
            Definition::Global(global) => global.initializer.is_some(),
            Definition::Procedure(procedure) => procedure.body.is_some(),
            Definition::Alias(_) | Definition::Unread(_) => true,
        }
    }
}

impl std::ops::Index<SymbolId> for Module {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }
}

impl Module {
    pub fn declare(&mut self, name: &str, at: Position) -> SymbolId {
        self.symbols.push(Symbol {
            name: name.into(),
            at,
            external: true,
            hidden: false,
            weak: false,
            attachments: Vec::new(),
            definition: Definition::Missing,
        });
        SymbolId(self.symbols.len() as u32 - 1)
    }
    pub fn symbol_ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.symbols.len() as u32).map(SymbolId)
    }

    /// The symbol that a constant names, seen through casts and through aliases, of which verification has ruled out
    /// cycles.
    pub fn symbol_of(&self, cx: &Context, value: Value) -> Option<SymbolId> {
        let symbol = cx.constants.symbol(value)?;
        match self[symbol].definition {
            Definition::Alias(target) => self.symbol_of(cx, target),
            _ => Some(symbol),
        }
    }
}
