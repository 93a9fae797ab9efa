//! The passes assume GLSL's memory model. Under Vulkan's, each access and barrier must say what that one implies.

use spirv::{BuiltIn, Capability, ImageOperands, MemoryAccess, MemorySemantics as M, Op as S, Scope, StorageClass};

use super::Emitter;
use crate::grammar::{self, Kind};
use crate::ir::{Family, Function, Op, Value};

impl Emitter<'_> {
    /// `words` are all those of the instruction but its first.
    pub(super) fn spell_out_coherence(&mut self, f: &Function, value: Value, opcode: S, words: &mut Vec<u32>) {
        let operands = f.operands(value);
        let first_type = operands.first().map(|&first| self.type_of(f, first));
        let is_common = |class| {
            matches!(class, StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer | StorageClass::Workgroup)
        };
        let flag = match Family::of(opcode) {
            _ if f[value].op == Op::BuiltIn(BuiltIn::HelperInvocation) => MemoryAccess::VOLATILE.bits(),
            Family::Atomic | Family::ControlBarrier | Family::MemoryBarrier => {
                return self.publish(opcode, operands, words);
            }
            Family::TexelRead | Family::TexelWrite
                if first_type.and_then(|ty| self.cx.types.image(ty)).is_some_and(|image| image.is_storage()) =>
            {
                let mut flags = ImageOperands::NON_PRIVATE_TEXEL;
                flags.set(ImageOperands::VOLATILE_TEXEL, matches!(f[value].op, Op::Raw(_)));
                flags.bits()
            }
            _ if matches!(opcode, S::Load | S::Store | S::CooperativeMatrixLoadKHR | S::CooperativeMatrixStoreKHR)
                && first_type.and_then(|ty| self.cx.types.pointer_class(ty)).is_some_and(is_common) =>
            {
                MemoryAccess::NON_PRIVATE_POINTER.bits()
            }
            _ => return,
        };
        let is_mask = |kind| matches!(kind, Kind::MemoryAccess | Kind::ImageOperands);
        let place = grammar::of(opcode).operands.iter().position(|operand| is_mask(operand.kind()));
        match place.and_then(|place| words.get_mut(place)) {
            Some(mask) => *mask |= flag,
            None => words.push(flag),
        }
    }

    /// A release makes earlier writes available, and an acquire makes those of others visible.
    fn publish(&mut self, opcode: S, operands: &[Value], words: &mut [u32]) {
        let first = words.len() - operands.len();
        let kinds = grammar::of(opcode).operands.iter().skip(first).map(|operand| operand.kind());
        for ((kind, &operand), word) in kinds.zip(operands).zip(&mut words[first..]) {
            match (kind, self.cx.constants.number(operand)) {
                (Kind::IdScope, Some(scope)) if scope == Scope::Device as u64 => {
                    self.require(Capability::VulkanMemoryModelDeviceScope)
                }
                (Kind::IdMemorySemantics, Some(bits)) => {
                    let mut semantics = M::from_bits_truncate(bits as u32);
                    semantics.set(M::MAKE_AVAILABLE, semantics.intersects(M::RELEASE | M::ACQUIRE_RELEASE));
                    semantics.set(M::MAKE_VISIBLE, semantics.intersects(M::ACQUIRE | M::ACQUIRE_RELEASE));
                    *word = self.word(semantics.bits());
                }
                _ => {}
            }
        }
    }
}
