//! Parses what the code mentions from the libraries. A function's body waits until it is called.

use super::{File, Library, Program};
use crate::diagnostic::{Fallible, Fault, Position, fault};
use crate::ir::{Constant, DataLayout, Definition, SymbolId, Type};
use crate::parse::{Mention, Strength};
use crate::well_formed;

fn first_of(faults: Vec<Fault>) -> Fallible {
    faults.into_iter().next().map_or(Ok(()), |fault| Err(Box::new(fault)))
}

impl<'a> Program<'a> {
    /// Parses a function, if it is one that waits for that.
    pub fn read_function(&mut self, id: SymbolId) -> Fallible {
        let Definition::Unread(at) = self.module[id].definition else { return Ok(()) };
        let known = self.module.symbols.len();
        let file = self.file_at(at);
        self.parse_entity(file, (at - self.files[file].base) as usize)?;
        self.read_mentions(known)?;
        first_of(well_formed::check(&self.module, &self.cx, [id].into_iter()))
    }

    fn parse_entity(&mut self, file: usize, offset: usize) -> Fallible {
        first_of(self.files[file].scope.parse_entity(offset, &mut self.module, &mut self.cx))
    }

    /// The library's place among the files, which it takes now if it has none.
    pub(super) fn open(&mut self, library: &'a Library) -> Fallible<usize> {
        if let Some(file) = self.files.iter().position(|file| std::ptr::eq(file.source, &library.source)) {
            return Ok(file);
        }
        let file = self.files.len();
        self.files.push(File::of_library(library, self.next_base(library.source.text.len())?));
        library.index.preamble.iter().try_for_each(|&offset| self.parse_entity(file, offset))?;
        if file > 0 {
            self.check_layout()?;
        }
        Ok(file)
    }

    /// Offsets that one file computed must hold in the other.
    fn check_layout(&mut self) -> Fallible {
        match self.module.data_layout.take() {
            Some((text, at)) if DataLayout::parse(&text).ok().as_ref() != Some(&self.cx.types.data_layout) => {
                let fault = fault!("this data layout differs from that of {}", self.files[0].source.name);
                Err(fault.help("generate both files with the same compiler and target").at(at))
            }
            _ => Ok(()),
        }
    }

    /// Reads all that has been mentioned, and all that this mentions. Symbols from `known` on are new.
    pub(super) fn read_mentions(&mut self, known: usize) -> Fallible {
        while let Some(file) = self.files.iter().position(|file| !file.scope.unread.is_empty()) {
            for mention in std::mem::take(&mut self.files[file].scope.unread) {
                match mention {
                    Mention::Symbol(id) => self.read_symbol(file, id)?,
                    Mention::Node(number) => {
                        let offset = self.files[file].index.node(number);
                        self.parse_entity(file, offset.ok_or_else(|| fault!("`!{number}` is not defined"))?)?;
                    }
                }
            }
        }
        self.cx.types.lay_out()?;
        first_of(well_formed::check(&self.module, &self.cx, self.module.symbol_ids().skip(known)))
    }

    fn read_symbol(&mut self, file: usize, id: SymbolId) -> Fallible {
        let entry = self.files[file].index.symbols.get(&*self.module[id].name).copied();
        let strength = entry.map_or(Strength::Declared, |entry| entry.strength);
        if self.module[id].is_defined()
            || matches!(strength, Strength::Declared | Strength::Weak) && self.redirect(file, id)?
        {
            return Ok(());
        }
        let Some(entry) = entry else { return Ok(()) };
        if entry.is_function && strength != Strength::Declared {
            let at = self.files[file].base + entry.offset as Position;
            let symbol = &mut self.module.symbols[id.index()];
            symbol.definition = Definition::Unread(at);
            symbol.at = at;
            return Ok(());
        }
        self.parse_entity(file, entry.offset)
    }

    /// Makes a declared or weak symbol an alias of the first of its strongest definitions, if that is in another file.
    pub(super) fn redirect(&mut self, file: usize, id: SymbolId) -> Fallible<bool> {
        let name = &*self.module[id].name;
        let offers = self.members.iter().rev().filter_map(|&member| Some((member.offer(name)?, member)));
        let best = offers.max_by_key(|&(strength, _)| strength);
        let in_shader = self.own_definitions.get(name).copied();
        let is_beaten =
            |in_shader: &SymbolId| self.module[*in_shader].weak && best.is_some_and(|best| best.0 == Strength::Strong);
        let winner = match (in_shader.filter(|in_shader| !is_beaten(in_shader)), best) {
            (Some(in_shader), _) => in_shader,
            (None, Some((_, member))) if !std::ptr::eq(&member.source, self.files[file].source) => {
                let Some((name, _)) = member.index.symbols.get_key_value(name) else { return Ok(false) };
                let home = self.open(member)?;
                let at = self.module[id].at;
                self.files[home].scope.symbol((&**name).into(), at, &mut self.module)
            }
            (None, _) => id,
        };
        if winner != id {
            let target = self.cx.constants.intern(Type::PTR, Constant::Symbol(winner));
            self.module.symbols[id.index()].definition = Definition::Alias(target);
        }
        Ok(winner != id)
    }
}
