//! LLVM's metadata tuples. Debug info stays in the text, where `parse/debug_info.rs` reads it.

use super::{Context, Module, Value, index_type};

index_type!(
    /// A metadata node.
    NodeId
);

/// An operand of a node.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Metadata {
    /// `null`, or something that no pass reads.
    #[default]
    Nothing,
    Node(NodeId),
    Text(String),
    Constant(Value),
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub items: Vec<Metadata>,
}

impl Metadata {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn constant(&self) -> Option<Value> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }

    pub fn number(&self, cx: &Context) -> Option<u32> {
        u32::try_from(cx.constants.number(self.constant()?)?).ok()
    }
}

impl Module {
    /// The operands of a node. Anything else has none.
    pub fn items(&self, item: &Metadata) -> &[Metadata] {
        if let Metadata::Node(id) = item { &self.nodes[id.index()].items } else { &[] }
    }

    /// The operands of each node that a name such as `!llvm.ident` lists.
    pub fn named<'m>(&'m self, name: &'m str) -> impl Iterator<Item = &'m [Metadata]> {
        let lists = self.named_metadata.iter().filter(move |(key, _)| key == name);
        lists.flat_map(|(_, list)| self.items(list)).map(|item| self.items(item))
    }
}
