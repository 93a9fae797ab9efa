//! Operands by their names, once values are split.

use super::{Access, Builder, Op, RootId, Type, Value};

#[derive(Clone, Copy)]
pub struct Pointer {
    pub base: Value,
    pub offset: Value,
}

#[derive(Clone, Copy)]
pub struct AccessOperands {
    pub access: Access,
    pub pointer: Pointer,
    /// What is stored, combined or expected.
    pub value: Option<Value>,
    /// The type of what lies in memory.
    pub ty: Type,
}

impl Pointer {
    pub fn operands(self) -> [Value; 2] {
        [self.base, self.offset]
    }
}

impl Builder<'_> {
    pub fn as_access(&self, inst: Value) -> Option<AccessOperands> {
        let (Op::Access(access), &[base, offset, ref values @ ..]) = (self.f.op(inst)?, self.f.operands(inst)) else {
            return None;
        };
        let value = values.first().copied();
        Some(AccessOperands { access, pointer: Pointer { base, offset }, value, ty: self.ty(value.unwrap_or(inst)) })
    }

    /// The root that a base names outright.
    pub fn root_of(&self, base: Value) -> Option<RootId> {
        match self.f.op(base) {
            Some(Op::Element | Op::Texel) => self.root_of(self.f.operands(base)[0]),
            _ => self.cx.constants.root(base),
        }
    }

    pub fn start_of(&mut self, root: RootId) -> Pointer {
        Pointer { base: self.base(root), offset: self.zero(self.cx.offset_type()) }
    }

    /// Copies all of one root to another that is as large.
    pub fn copy_whole(&mut self, target: RootId, source: RootId) {
        let length = self.int(self.cx.offset_type(), self.cx[source].size().into());
        let align_log2 = self.cx[source].align.min(self.cx[target].align).ilog2() as u8;
        let [target, source] = [target, source].map(|root| self.start_of(root));
        let operands = [target.base, target.offset, source.base, source.offset, length];
        self.push(Op::Copy { overlapping: false, volatile: false, align_log2 }, Type::VOID, &operands);
    }

    /// The pointer that a word is the address of.
    pub fn as_address(&self, word: Value) -> Option<Pointer> {
        let operands = match self.cx.constants.get(word) {
            Some(super::Constant::Expression(Op::Address, operands)) => operands,
            _ => self.defined_by(word, Op::Address)?,
        };
        Some(Pointer { base: self.f.resolve(operands[0]), offset: self.f.resolve(operands[1]) })
    }
}
