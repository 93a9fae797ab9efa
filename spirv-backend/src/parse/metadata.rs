//! Metadata nodes, attachments and debug info.

use super::lexer::Class;
use super::{Forward, Mention, Parser};
use crate::diagnostic::{Fallible, Position, fault};
use crate::ir::{Metadata, Node, NodeId};

impl<'a> Parser<'a, '_> {
    fn add_node(&mut self, node: Node) -> NodeId {
        self.module.nodes.push(node);
        NodeId(self.module.nodes.len() as u32 - 1)
    }

    fn numbered_node(&mut self, number: u32) -> &mut Forward<NodeId> {
        let first_use = self.here();
        self.scope.nodes.entry(number).or_insert_with(|| {
            self.module.nodes.push(Node::default());
            self.scope.unread.extend(self.scope.index.map(|_| Mention::Node(number)));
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

    /// `!name !0`, after its comma if it has one. Debug info is only noted, as that of the position `owner`.
    pub(super) fn attachment(&mut self, owner: Position) -> Fallible<(&'a str, Metadata)> {
        let name = self.take(Class::Metadata, "metadata such as `!dbg`")?.text;
        if name == "dbg" {
            self.eat_word("distinct");
            self.module.debug_info.push((owner, self.here()));
            if self.scope.index.is_some() && self.token.index().is_some() {
                self.skip();
                return Ok((name, Metadata::Nothing));
            }
        }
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
            // `debug_info.rs` reads such a node from the text, if it is ever needed.
            self.skip();
            return if self.sees(b'(') {
                self.skip_tree().map(|()| Node::default())
            } else {
                Err(self.expected("`(`"))
            };
        }
        self.expect(b'!')?;
        self.expect(b'{')?;
        Ok(Node { items: self.list(b'}', Self::metadata)? })
    }
}
