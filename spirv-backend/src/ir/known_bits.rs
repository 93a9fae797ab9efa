//! What can be told of an integer from the few instructions before it.

use spirv::Op as S;

use super::{Access, Action, Builder, Op, Value, mask};

/// How many definitions back a question may look, which keeps each one constant in time.
pub const SIGHT: u32 = 6;

impl Builder<'_> {
    /// How many low bits of an integer are known to be zero.
    pub fn trailing_zeros(&self, value: Value) -> u32 {
        self.zeros_within(value, SIGHT).min(31)
    }

    fn zeros_within(&self, value: Value, sight: u32) -> u32 {
        let Some(Op::Spirv(opcode)) = self.f.op(value).filter(|_| sight > 0) else {
            return self.number(value).map_or(0, u64::trailing_zeros);
        };
        let zeros = |value| self.zeros_within(value, sight - 1);
        match (opcode, self.f.operands(value)) {
            (S::IAdd | S::ISub | S::BitwiseOr, &[x, y]) | (S::Select, &[_, x, y]) => zeros(x).min(zeros(y)),
            (S::BitwiseAnd, &[x, y]) => zeros(x).max(zeros(y)),
            (S::IMul, &[x, y]) => zeros(x) + zeros(y),
            (S::ShiftLeftLogical, &[x, y]) => zeros(x) + self.number(y).unwrap_or(0).min(64) as u32,
            (S::UConvert | S::SConvert, &[x]) => zeros(x),
            _ => 0,
        }
    }

    /// A number that no lane of an integer of at most 64 bits exceeds, taken as unsigned.
    pub fn upper_bound(&self, value: Value) -> u64 {
        self.bound_within(value, SIGHT / 2 + 1)
    }

    fn bound_within(&self, value: Value, sight: u32) -> u64 {
        let all = mask(self.ty(value).bits());
        let Some(op) = self.f.op(value).filter(|_| sight > 0) else { return self.number(value).unwrap_or(all) };
        let bound = |value| self.bound_within(value, sight - 1);
        let bound = match (op, self.f.operands(value)) {
            (Op::Spirv(S::BitwiseAnd), &[x, y]) => bound(x).min(bound(y)),
            (Op::Spirv(S::IAdd), &[x, y]) => bound(x).saturating_add(bound(y)),
            (Op::Spirv(S::IMul), &[x, y]) => bound(x).saturating_mul(bound(y)),
            (Op::Spirv(S::UMod), &[_, y]) => bound(y).wrapping_sub(1),
            (Op::Spirv(S::UDiv), &[x, y]) => bound(x) / self.number(y).unwrap_or(1).max(1),
            (Op::Glsl(spirv::GlslStd450Op::UMin), &[x, y]) => bound(x).min(bound(y)),
            (Op::Spirv(S::ShiftRightLogical), &[x, y]) => bound(x) >> self.number(y).unwrap_or(0).min(63),
            (Op::Spirv(S::Select), &[_, x, y]) => bound(x).max(bound(y)),
            (Op::Spirv(S::UConvert), &[x]) if self.ty(x).bits() <= 64 => bound(x),
            (Op::Access(Access { bytes: bytes @ 1..=2, action: Action::Load, .. }), _) => mask(u32::from(bytes) * 8),
            _ => all,
        };
        bound.min(all)
    }
}
