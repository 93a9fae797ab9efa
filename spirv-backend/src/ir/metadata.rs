//! LLVM's metadata: tuples, and the specialised nodes of debug info.

use super::{Context, Module, Value, index_type};
use crate::diagnostic::Position;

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
    /// A bare number in debug info.
    Number(u64),
}

/// The fields of debug info that are kept.
const DEBUG_FIELDS: [&str; 8] = ["line", "column", "scope", "file", "filename", "name", "elements", "offset"];

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub items: Vec<Metadata>,
    /// For debug info, the name of each item.
    pub fields: Vec<&'static str>,
    /// Whether it describes a member that takes up room in its struct.
    pub is_member: bool,
}

impl Node {
    pub fn keeps(field: &str) -> Option<&'static str> {
        DEBUG_FIELDS.into_iter().find(|&kept| kept == field)
    }

    pub fn field(&self, name: &str) -> &Metadata {
        self.fields.iter().position(|&field| field == name).map_or(&Metadata::Nothing, |index| &self.items[index])
    }
}

impl Metadata {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn constant(&self) -> Option<Value> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }

    pub fn number(&self, cx: &Context) -> Option<u32> {
        match self {
            Self::Number(number) => u32::try_from(*number).ok(),
            _ => u32::try_from(cx.constants.number(self.constant()?)?).ok(),
        }
    }
}

impl Module {
    pub fn node(&self, item: &Metadata) -> Option<&Node> {
        if let Metadata::Node(id) = item { Some(&self.nodes[id.index()]) } else { None }
    }

    /// The operands of a node. Anything else has none.
    pub fn items(&self, item: &Metadata) -> &[Metadata] {
        self.node(item).map_or(&[], |node| &node.items)
    }

    /// The operands of each node that a name such as `!hlsl.cbs` lists.
    pub fn named<'m>(&'m self, name: &'m str) -> impl Iterator<Item = &'m [Metadata]> {
        let lists = self.named_metadata.iter().filter(move |(own, _)| own == name);
        lists.flat_map(|(_, list)| self.items(list)).map(|item| self.items(item))
    }

    /// The file, line and column that debug info gives the instruction at this position.
    pub fn origin(&self, cx: &Context, at: Position) -> Option<(&str, u32, u32)> {
        let index = self.debug_locations.binary_search_by_key(&at, |row| row.0).ok()?;
        let location = &self.nodes[self.debug_locations[index].1.index()];
        let file = self.node(self.node(location.field("scope"))?.field("file"))?.field("filename").text()?;
        let line = location.field("line").number(cx).filter(|&line| line != 0)?;
        Some((file, line, location.field("column").number(cx).unwrap_or(0)))
    }

    /// The names that debug info gives the members of a struct, with their offsets in bytes.
    pub fn member_names(&self, cx: &Context, structure: &str) -> Vec<(u32, &str)> {
        let described =
            |node: &&Node| node.field("name").text() == Some(structure) && self.node(node.field("elements")).is_some();
        let elements = self.nodes.iter().find(described).map_or(&[][..], |node| self.items(node.field("elements")));
        let members = elements.iter().filter_map(|item| self.node(item)).filter(|node| node.is_member);
        members
            .filter_map(|node| Some((node.field("offset").number(cx).unwrap_or(0) / 8, node.field("name").text()?)))
            .collect()
    }
}
