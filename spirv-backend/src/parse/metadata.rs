//! Metadata nodes, attachments and debug info.

use super::lexer::Class;
use super::{Forward, Parser};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Metadata, Node, NodeId};

impl Parser<'_> {
    fn add_node(&mut self, node: Node) -> NodeId {
        self.module.nodes.push(node);
        NodeId(self.module.nodes.len() as u32 - 1)
    }

    fn numbered_node(&mut self, number: u32) -> &mut Forward<NodeId> {
        let first_use = self.here();
        self.nodes.entry(number).or_insert_with(|| {
            self.module.nodes.push(Node::default());
            Forward { id: NodeId(self.module.nodes.len() as u32 - 1), first_use, defined: false }
        })
    }

    /// `!0 = ...` or `!name = !{...}`
    pub(super) fn metadata_definition(&mut self) -> Fallible {
        let at = self.here();
        let slot = self.token.index().map(|number| {
            let entry = self.numbered_node(number);
            (entry.id, std::mem::replace(&mut entry.defined, true))
        });
        let name = self.advance().text;
        self.expect(b'=')?;
        self.eat_word("distinct");
        let node = self.node()?;
        match slot {
            Some((_, true)) => return Err(fault!("`!{name}` is defined twice").at(at)),
            Some((id, false)) => self.module.nodes[id.index()] = node,
            None => {
                let list = Metadata::Node(self.add_node(node));
                self.module.named_metadata.push((name.into(), list));
            }
        }
        Ok(())
    }

    /// `!name !0`, after its comma if it has one.
    pub(super) fn attachment(&mut self) -> Fallible<(&str, Metadata)> {
        let name = self.take(Class::Metadata, "metadata such as `!dbg`")?.text;
        Ok((name, self.metadata()?))
    }

    pub(super) fn metadata(&mut self) -> Fallible<Metadata> {
        self.eat_word("distinct");
        let reference = self.token.class == Class::Metadata;
        Ok(match self.token.index() {
            Some(number) if reference => {
                let id = self.numbered_node(number).id;
                self.skip();
                Metadata::Node(id)
            }
            _ if self.sees(b'!') && self.lexer.peek() == b'"' => {
                self.skip();
                Metadata::Text(self.string()?)
            }
            _ if reference || self.sees(b'!') => {
                let node = self.nested(Self::node)?;
                Metadata::Node(self.add_node(node))
            }
            _ if self.eat_word("null") => Metadata::Nothing,
            _ => {
                let ty = self.value_type()?;
                if self.token.class == Class::Local {
                    self.skip();
                    return Ok(Metadata::Nothing);
                }
                Metadata::Constant(self.constant(ty)?)
            }
        })
    }

    fn node(&mut self) -> Fallible<Node> {
        if self.token.class == Class::Metadata {
            return self.debug_node();
        }
        self.expect(b'!')?;
        self.expect(b'{')?;
        Ok(Node { items: self.list(b'}', Self::metadata)?, ..Node::default() })
    }

    /// `!DILocation(line: 3, ...)`, of which a few fields are kept.
    fn debug_node(&mut self) -> Fallible<Node> {
        self.skip();
        self.expect(b'(')?;
        let (mut node, mut is_static) = (Node::default(), false);
        while !self.eat(b')') {
            node.is_member |= self.word() == "DW_TAG_member";
            is_static |= self.word() == "DIFlagStaticMember";
            let Some(field) = Node::keeps(self.token.text).filter(|_| self.token.class == Class::Label) else {
                self.skip_tree()?;
                continue;
            };
            self.skip();
            let item = match self.token.class {
                Class::String => Metadata::Text(self.string()?),
                Class::Number => self.advance().text.parse().map_or(Metadata::Nothing, Metadata::Number),
                _ => self.metadata()?,
            };
            node.fields.push(field);
            node.items.push(item);
        }
        node.is_member &= !is_static;
        Ok(node)
    }
}
