//! Proves that a value is the same in all invocations of a draw or a workgroup.

use spirv::{BuiltIn, Op as S, StorageClass};

use super::{Action, Builder, Effect, Op, Value};

/// How many instructions one proof may look at.
const MAX_SEARCHED: u32 = 64;

impl Builder<'_> {
    pub fn is_uniform(&self, value: Value) -> bool {
        let mut unproved = vec![value];
        for _ in 0..MAX_SEARCHED {
            match unproved.pop().map(|value| self.f.resolve(value)) {
                None => return true,
                Some(value) if value.is_constant() => {}
                Some(value) if self.keeps_uniformity(value) => unproved.extend(self.f.operands(value)),
                Some(_) => return false,
            }
        }
        false
    }

    fn keeps_uniformity(&self, inst: Value) -> bool {
        let is_common = |class| matches!(class, StorageClass::Uniform | StorageClass::PushConstant);
        let first_operand = || self.f.operands(inst)[0];
        match self.f[inst].op {
            Op::Parameter => false,
            Op::BuiltIn(builtin) => matches!(builtin, BuiltIn::DrawIndex | BuiltIn::NumWorkgroups),
            Op::Access(access) if access.action == Action::Load => {
                self.root_of(first_operand()).is_some_and(|root| is_common(self.cx[root].class))
            }
            Op::Spirv(S::Load) => self.cx.types.pointer_class(self.ty(first_operand())).is_some_and(is_common),
            Op::Spirv(S::AccessChain) => true,
            op => op.effect() == Effect::None,
        }
    }
}
