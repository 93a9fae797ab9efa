//! Folds of loads whose results are known, and of stores that change nothing.

use spirv::StorageClass;

use crate::ir::{Access, Action, Bits, Builder, Op, Pointer, RootId, RootKind, Type, Value};

impl Builder<'_> {
    pub(super) fn fold_access(&mut self, access: Access, ty: Type, at: Pointer, values: &[Value]) -> Option<Value> {
        if let Some(&[pointer, bytes]) = self.defined_by(at.base, Op::Advance) {
            // A kernel's constant steps move into the offset, where promotion sees them.
            let offset = self.offset_by(at.offset, self.signed_number(bytes)?);
            return Some(self.push(Op::Access(access), ty, &[&[pointer, offset], values].concat()));
        }
        let root = self.root_of(at.base)?;
        match (access.action, &self.cx[root].kind) {
            (Action::Load, &RootKind::Handles { of }) if ty == Type::I32 => Some(self.handle_at(of, at.offset)),
            _ if access.volatile => None,
            (Action::Load, _) => self.fold_constant_load(root, self.number(at.offset)?, access.bytes.into(), ty),
            // The next stage may read an output, so that must stay in the module.
            (Action::Store, _) if self.cx[root].class != StorageClass::Output => {
                self.cx.constants.is_undef(values[0]).then_some(values[0])
            }
            _ => None,
        }
    }

    fn handle_at(&mut self, resource: RootId, offset: Value) -> Value {
        let base = self.base(resource);
        if !self.cx[resource].is_arrayed() {
            return base;
        }
        let index = match self.defined_by(offset, Op::Offset) {
            Some(&[start, index, stride]) if self.number(start) == Some(0) && self.number(stride) == Some(4) => index,
            _ => self.lshr(offset, 2),
        };
        let index = self.push(Op::NonUniform, Type::I32, &[index]);
        self.push(Op::Element, Type::I32, &[base, index])
    }

    fn fold_constant_load(&mut self, root: RootId, start: u64, lane_bytes: u32, ty: Type) -> Option<Value> {
        let root = &self.cx[root];
        let end = start.checked_add(u64::from(lane_bytes * ty.count()))?;
        let is_constant = root.read_only && root.class == StorageClass::Private && !root.crosses_modules();
        let pieces = root.initial.as_deref().filter(|_| is_constant && end <= root.size().into())?;
        let pieces = &pieces[pieces.partition_point(|piece| u64::from(piece.offset + piece.bytes) <= start)..];
        let pieces = &pieces[..pieces.partition_point(|piece| u64::from(piece.offset) < end)];
        Some(Bits::of_pieces(pieces).read(self, 8 * start as u32, 8 * lane_bytes, ty))
    }
}
