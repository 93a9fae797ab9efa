//! Declares constants and initialisers. What is undefined becomes zero, since some drivers mishandle `OpUndef`.

use spirv::{Capability, Decoration, Op as S};

use super::types::Role;
use super::{Emitter, Id};
use crate::diagnostic::excess;
use crate::ir::{Constant, Op, Piece, Type, Value};
use crate::limits::MAX_ELEMENTS;
use crate::memory::TAG_BITS;
use crate::reflection::{DataType, Scalar, SpecConstant};

fn literal_words(ty: Type, bits: u64) -> Vec<u32> {
    [bits as u32, (bits >> 32) as u32][..ty.bits().div_ceil(32) as usize].to_vec()
}

impl Emitter<'_> {
    pub(super) fn word(&mut self, word: u32) -> Id {
        self.number(Type::I32, word.into())
    }

    pub(super) fn null(&mut self, ty: Id) -> Id {
        self.declare(S::ConstantNull, Some(ty), &[])
    }

    /// A scalar, a splat, or the zero of any type.
    pub(super) fn number(&mut self, ty: Type, bits: u64) -> Id {
        let id = self.value_type(ty);
        let plain = self.cx.types.unsigned(ty);
        match bits {
            _ if ty == Type::BOOL => {
                self.declare(if bits == 0 { S::ConstantFalse } else { S::ConstantTrue }, Some(id), &[])
            }
            _ if plain.is_number() && !plain.is_vector() => {
                self.declare(S::Constant, Some(id), &literal_words(plain, bits))
            }
            0 => self.null(id),
            _ => {
                let lanes = vec![self.number(ty.element(), bits); ty.count() as usize];
                self.declare(S::ConstantComposite, Some(id), &lanes)
            }
        }
    }

    /// The type of a value, which for halves needs more than a pointer to them does.
    pub(super) fn value_type(&mut self, ty: Type) -> Id {
        if ty.is_float() && ty.bits() == 16 {
            self.require(Capability::Float16);
        }
        self.type_id(ty)
    }

    /// The number that stands for a shader's root, where its base is a run-time value.
    fn tag(&mut self) -> u32 {
        self.tags += 1;
        if self.tags >> TAG_BITS != 0 {
            self.fail(excess!(
                "pointers choose at run time among more objects than the limit of {}",
                (1 << TAG_BITS) - 1
            ));
        }
        self.tags
    }

    /// The words of a switch's case.
    pub(super) fn case_words(&mut self, case: Value) -> Vec<u32> {
        let Some(root) = self.cx.constants.root(case) else {
            return literal_words(self.cx.constants.ty(case), self.cx.constants.number(case).unwrap_or(0));
        };
        if self.root_tags[root.index()] == 0 {
            self.root_tags[root.index()] = self.tag();
        }
        vec![self.root_tags[root.index()]]
    }

    pub(super) fn constant(&mut self, value: Value) -> Id {
        if self.constants[value.index()] == 0 {
            self.constants[value.index()] = self.new_constant(value);
        }
        self.constants[value.index()]
    }

    fn new_constant(&mut self, value: Value) -> Id {
        let cx = self.cx;
        let ty = self.cx.constants.ty(value);
        match cx.constants.get(value).unwrap_or(&Constant::Undef) {
            Constant::Bits(bits) => self.number(ty, *bits),
            Constant::Aggregate(lanes) => {
                let ty = self.type_id(ty);
                let lanes: Vec<_> = lanes.iter().map(|&lane| self.constant(lane)).collect();
                self.declare(S::ConstantComposite, Some(ty), &lanes)
            }
            Constant::Specialised(index) => self.spec_constant(ty, &cx.spec_constants[*index as usize]),
            Constant::Root(root) if cx.platform.has_physical_pointers() => {
                let ty = self.type_id(ty);
                let variable = self.variable(*root);
                self.declare(S::SpecConstantOp, Some(ty), &[S::Bitcast as u32, variable])
            }
            Constant::Root(_) => {
                let tag = self.case_words(value)[0];
                self.word(tag)
            }
            Constant::Expression(Op::Spirv(S::ConstantSampler), fields) => {
                let fields: Vec<_> =
                    fields.iter().map(|&field| cx.constants.number(field).unwrap_or(0) as u32).collect();
                let ty = self.type_id(ty);
                self.require(Capability::LiteralSampler);
                self.declare(S::ConstantSampler, Some(ty), &fields)
            }
            Constant::Expression(op, operands) => {
                let mut words = vec![if let Op::Spirv(opcode) = op { *opcode } else { S::PtrAccessChain } as u32];
                words.extend(operands.iter().map(|&operand| self.constant(operand)));
                let ty = self.type_id(ty);
                self.declare(S::SpecConstantOp, Some(ty), &words)
            }
            _ if cx.platform.is_opencl()
                && cx.types.is_handle(ty)
                && !matches!(cx.types.target(ty), Some(("Event", ..))) =>
            {
                let ty = self.type_id(ty);
                self.declare(S::Undef, Some(ty), &[])
            }
            _ => self.number(ty, 0),
        }
    }

    fn spec_constant(&mut self, ty: Type, constant: &SpecConstant) -> Id {
        let type_id = Some(self.value_type(ty));
        let default = constant.default;
        let id = match (ty.is_bool(), default) {
            (true, 0) => self.declare_new(S::SpecConstantFalse, type_id, &[]),
            (true, _) => self.declare_new(S::SpecConstantTrue, type_id, &[]),
            (false, _) => self.declare_new(S::SpecConstant, type_id, &literal_words(ty, default)),
        };
        self.decorate(id, Decoration::SpecId, &[constant.id]);
        self.name(&[id], constant.name.as_deref().unwrap_or_default());
        id
    }

    /// A shader's initialiser for the data at `start`. `pieces` are its scalars from there on that are not zero.
    pub(super) fn initialiser(&mut self, data: &DataType, start: u32, pieces: &[Piece]) -> Id {
        let pieces = &pieces[pieces.partition_point(|piece| piece.offset < start)..];
        let ty = self.data_type(data, Role::Plain);
        let members: Vec<_> = match data {
            _ if pieces.first().is_none_or(|first| first.offset >= start + data.size()) => {
                return match data {
                    DataType::Scalar(scalar @ (Scalar::Int(_) | Scalar::Float(_))) => self.number(scalar.ty(), 0),
                    _ => self.null(ty),
                };
            }
            DataType::Scalar(scalar @ Scalar::Signed(_)) => {
                let bits = self.cx.constants.number(pieces[0].value).unwrap_or(0);
                return self.declare(S::Constant, Some(ty), &literal_words(scalar.ty(), bits));
            }
            DataType::Scalar(_) => return self.constant(pieces[0].value),
            DataType::Vector(scalar, lanes) => (0..*lanes)
                .map(|lane| self.initialiser(&DataType::Scalar(*scalar), start + lane * scalar.size(), pieces))
                .collect(),
            DataType::Array { element, count, stride } => {
                (0..count.unwrap_or(0)).map(|index| self.initialiser(element, start + index * stride, pieces)).collect()
            }
            DataType::Struct { members, .. } => {
                members.iter().map(|member| self.initialiser(&member.data, start + member.offset, pieces)).collect()
            }
        };
        self.declare(S::ConstantComposite, Some(ty), &members)
    }

    /// The type and the value of a kernel's initialiser: bytes, or a packed struct of runs of bytes and addresses.
    pub(super) fn kernel_initialiser(&mut self, size: u32, pieces: &[Piece]) -> (Id, Id) {
        let mut members = Vec::new();
        let mut run = Vec::new();
        let mut done = 0;
        for piece in pieces.iter().map(Some).chain([None]) {
            let gap = piece.map_or(size, |piece| piece.offset) - done;
            let is_address = piece.is_some_and(|piece| {
                self.cx.constants.number(piece.value).is_none() && !self.cx.constants.is_undef(piece.value)
            });
            let is_long = (run.len() + gap as usize) as u64 > MAX_ELEMENTS;
            run.resize(run.len() + if is_long { 0 } else { gap as usize }, 0);
            if (is_long || is_address || piece.is_none()) && !run.is_empty() {
                let byte = self.type_id(Type::I8);
                let bytes: Vec<_> = run.drain(..).map(|byte| self.number(Type::I8, byte)).collect();
                let ty = self.array_type(byte, bytes.len() as u32);
                members.push((ty, self.declare(S::ConstantComposite, Some(ty), &bytes)));
            }
            if is_long && gap > 0 {
                let byte = self.type_id(Type::I8);
                let ty = self.array_type(byte, gap);
                members.push((ty, self.null(ty)));
            }
            let Some(piece) = piece else { break };
            if is_address {
                members.push((self.type_id(self.cx.constants.ty(piece.value)), self.constant(piece.value)));
            } else {
                let bits = self.cx.constants.number(piece.value).unwrap_or(0);
                run.extend((0..piece.bytes).map(|byte| bits >> (8 * byte) & 0xff));
            }
            done = piece.offset + piece.bytes;
        }
        if let [only] = members[..] {
            return only;
        }
        let (types, values): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let ty = self.declare_new(S::TypeStruct, None, &types);
        self.decorate(ty, Decoration::CPacked, &[]);
        let has_addresses = pieces.iter().any(|piece| self.cx.constants.number(piece.value).is_none());
        (
            ty,
            self.declare(
                if has_addresses { S::SpecConstantComposite } else { S::ConstantComposite },
                Some(ty),
                &values,
            ),
        )
    }
}
