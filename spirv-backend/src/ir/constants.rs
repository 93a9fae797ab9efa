//! Constants, interned for the whole module.

use rustc_hash::FxHashMap;

use super::{NodeId, Op, RootId, SymbolId, Type, Value, mask};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// A number's bits, zero-extended, in every lane. `Bits(0)` is the zero of any type.
    Bits(u64),
    /// An integer too large for `Bits`, least significant word first.
    Wide(Vec<u32>),
    /// `undef` or `poison`. It is emitted as zero, since some drivers mishandle `OpUndef`.
    Undef,
    Aggregate(Vec<Value>),
    Bytes(Vec<u8>),
    /// The address of a global or a function.
    Symbol(SymbolId),
    Expression(Op, Vec<Value>),
    Metadata(NodeId),
    /// The start of an object in memory.
    Root(RootId),
    /// The `OpVariable` of a root, once memory is lowered.
    Variable(RootId),
    /// An operand that SPIR-V takes as a plain word, not as an id.
    Literal(u32),
    /// A specialisation constant, by its place in the context's list.
    Specialised(u32),
}

const SMALL: usize = 64;

pub struct Constants {
    entries: Vec<(Type, Constant)>,
    interned: FxHashMap<(Type, Constant), Value>,
    /// Small `i32`s and literals are most of what passes ask for, and hashing is slow in a build script.
    small: [[Option<Value>; SMALL]; 2],
}

impl Default for Constants {
    fn default() -> Self {
        Self { entries: Vec::new(), interned: FxHashMap::default(), small: [[None; SMALL]; 2] }
    }
}

impl Constants {
    pub fn intern(&mut self, ty: Type, constant: Constant) -> Value {
        let shortcut = match constant {
            Constant::Bits(bits) if bits < SMALL as u64 && ty == Type::I32 => Some(&mut self.small[0][bits as usize]),
            Constant::Literal(word) if word < SMALL as u32 => Some(&mut self.small[1][word as usize]),
            _ => None,
        };
        if let Some(Some(known)) = shortcut {
            return *known;
        }
        let value = *self.interned.entry((ty, constant)).or_insert_with_key(|entry| {
            self.entries.push(entry.clone());
            Value::constant(self.entries.len() - 1)
        });
        if let Some(slot) = shortcut {
            *slot = Some(value);
        }
        value
    }

    /// A number or a splat, cut to the width of the type.
    pub fn bits(&mut self, ty: Type, bits: u64) -> Value {
        self.intern(ty, Constant::Bits(bits & mask(ty.bits())))
    }

    pub fn literal(&mut self, word: u32) -> Value {
        self.intern(Type::VOID, Constant::Literal(word))
    }

    /// A vector of equal numbers has the one form of a splat.
    pub fn aggregate(&mut self, ty: Type, members: Vec<Value>) -> Value {
        let uniform = members.first().filter(|&first| ty.is_vector() && members.iter().all(|member| member == first));
        match uniform.and_then(|&first| self.get(first)) {
            Some(lane @ (Constant::Bits(_) | Constant::Undef)) => self.intern(ty, lane.clone()),
            _ => self.intern(ty, Constant::Aggregate(members)),
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn get(&self, value: Value) -> Option<&Constant> {
        if value.is_constant() { Some(&self.entries[value.index()].1) } else { None }
    }

    #[inline(always)]
    pub fn ty(&self, constant: Value) -> Type {
        self.entries[constant.index()].0
    }

    /// The bits of a number, a splat or a literal.
    pub fn number(&self, value: Value) -> Option<u64> {
        match self.get(value) {
            Some(Constant::Bits(bits)) => Some(*bits),
            Some(Constant::Literal(word)) => Some(*word as u64),
            _ => None,
        }
    }

    pub fn root(&self, value: Value) -> Option<RootId> {
        match self.get(value) {
            Some(Constant::Root(root)) => Some(*root),
            _ => None,
        }
    }

    /// The root that a constant is the base of, or is an address in.
    pub fn root_within(&self, value: Value) -> Option<RootId> {
        match self.get(value)? {
            Constant::Expression(Op::Address, operands) => self.root(operands[0]),
            _ => self.root(value),
        }
    }

    pub fn variable(&self, value: Value) -> Option<RootId> {
        match self.get(value) {
            Some(Constant::Variable(root)) => Some(*root),
            _ => None,
        }
    }

    pub fn symbol(&self, value: Value) -> Option<SymbolId> {
        match self.get(value)? {
            Constant::Symbol(symbol) => Some(*symbol),
            Constant::Expression(Op::Spirv(spirv::Op::Bitcast) | Op::SpaceCast, operands) => self.symbol(operands[0]),
            _ => None,
        }
    }

    /// The word of a literal.
    pub fn literal_word(&self, value: Value) -> Option<u32> {
        if let Some(Constant::Literal(word)) = self.get(value) { Some(*word) } else { None }
    }

    pub fn is_undef(&self, value: Value) -> bool {
        matches!(self.get(value), Some(Constant::Undef))
    }
}
