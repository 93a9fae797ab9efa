//! Splits an instruction's words into operands, as the grammar directs.

use spirv::Op;

use super::module::{Inst, InstructionSet};
use super::{Invalid, Verdict};
use crate::grammar::Operand::{Many, One, Optional};
use crate::grammar::{self, Kind};

/// An operand other than the result and its type.
#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Id(u32),
    Integer(u32),
    /// The bits of a number, and the id of its type.
    Number(&'a [u32], u32),
    Text(&'a [u32]),
    Enumerant(Kind, u32),
    /// The operation of an `OpExtInst` or an `OpSpecConstantOp`.
    Operation(&'static str),
    /// A word that the grammar does not explain.
    Raw(u32),
}

/// Replaces the contents of `operands` with those of `inst`. After an error it holds the ones that fit.
pub fn split<'a>(inst: Inst<'_, 'a>, operands: &mut Vec<Operand<'a>>) -> Verdict {
    operands.clear();
    let mut reader = Reader { inst, rest: inst.args, operands };
    reader.list(inst.grammar.operands)?;
    reader.finish()
}

/// Decodes a literal string.
pub fn string(words: &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

struct Reader<'r, 'a> {
    inst: Inst<'r, 'a>,
    rest: &'a [u32],
    operands: &'r mut Vec<Operand<'a>>,
}

impl<'a> Reader<'_, 'a> {
    fn list(&mut self, list: &[grammar::Operand]) -> Verdict {
        for operand in list {
            match *operand {
                Optional(_) if self.rest.is_empty() => {}
                One(kind) | Optional(kind) => self.operand(kind)?,
                Many(kind) => self.remaining(kind)?,
            }
        }
        Ok(())
    }

    fn remaining(&mut self, kind: Kind) -> Verdict {
        while !self.rest.is_empty() {
            self.operand(kind)?;
        }
        Ok(())
    }

    fn operand(&mut self, kind: Kind) -> Verdict {
        let operand = match kind {
            Kind::IdResultType | Kind::IdResult => return Ok(()),
            Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => Operand::Id(self.take(1)?[0]),
            // The list of languages grows faster than the grammar is released, and none changes a module's meaning.
            Kind::SourceLanguage if grammar::find(kind.enumerants(), self.inst.arg(0)).is_none() => {
                Operand::Raw(self.take(1)?[0])
            }
            Kind::LiteralInteger => Operand::Integer(self.take(1)?[0]),
            Kind::LiteralFloat => Operand::Raw(self.take(1)?[0]),
            Kind::LiteralContextDependentNumber => self.number(self.inst.ty())?,
            Kind::LiteralString => {
                let last = self.rest.iter().position(|word| word.to_le_bytes().contains(&0));
                Operand::Text(self.take(last.unwrap_or(self.rest.len()) + 1)?)
            }
            Kind::PairIdRefIdRef => return self.operand(Kind::IdRef).and_then(|()| self.operand(Kind::IdRef)),
            Kind::PairIdRefLiteralInteger => {
                self.operand(Kind::IdRef)?;
                return self.operand(Kind::LiteralInteger);
            }
            Kind::PairLiteralIntegerIdRef => {
                let case = self.number(self.inst.type_of(0))?;
                self.operands.push(case);
                return self.operand(Kind::IdRef);
            }
            Kind::LiteralExtInstInteger => return self.extended_instruction(),
            Kind::LiteralSpecConstantOpInteger => return self.constant_operation(),
            _ => return self.enumerant(kind),
        };
        self.operands.push(operand);
        Ok(())
    }

    fn take(&mut self, count: usize) -> Result<&'a [u32], Invalid> {
        let Some((taken, rest)) = self.rest.split_at_checked(count) else {
            return Err(Invalid::new("the instruction lacks an operand"));
        };
        self.rest = rest;
        Ok(taken)
    }

    fn number(&mut self, ty: Inst) -> Result<Operand<'a>, Invalid> {
        if !matches!(ty.op, Op::TypeInt | Op::TypeFloat) || ty.arg(0) == 0 {
            return Err(Invalid::new("a literal number needs an integer or float type"));
        }
        Ok(Operand::Number(self.take(ty.arg(0).div_ceil(32) as usize)?, ty.id))
    }

    fn enumerant(&mut self, kind: Kind) -> Verdict {
        let word = self.take(1)?[0];
        if kind.split(word).any(|enumerant| enumerant.is_none()) {
            return Err(Invalid::new(format!("{word} is no {kind:?}")));
        }
        self.operands.push(Operand::Enumerant(kind, word));
        kind.split(word).flatten().try_for_each(|enumerant| self.list(enumerant.operands))
    }

    fn extended_instruction(&mut self) -> Verdict {
        let number = self.take(1)?[0];
        match self.inst.instruction_set() {
            None => Err(Invalid::new("the instruction set must be an OpExtInstImport")),
            Some(InstructionSet::NonSemantic) => {
                self.operands.push(Operand::Integer(number));
                self.remaining(Kind::IdRef)
            }
            Some(InstructionSet::Known(set)) => {
                let entry = grammar::find(set.instructions, number);
                let entry = entry.ok_or_else(|| Invalid::new(format!("the set has no instruction {number}")))?;
                self.operands.push(Operand::Operation(entry.name));
                if set.is_debug_info() {
                    self.operands.extend(std::mem::take(&mut self.rest).iter().map(|&word| Operand::Raw(word)));
                }
                self.list(entry.operands)?;
                self.finish()
            }
        }
    }

    fn constant_operation(&mut self) -> Verdict {
        let opcode = self.take(1)?[0];
        let entry = grammar::instruction(opcode).filter(|entry| entry.code != Op::SpecConstantOp);
        let entry = entry.ok_or_else(|| Invalid::new(format!("{opcode} is no operation on constants")))?;
        self.operands.push(Operand::Operation(entry.name));
        self.list(entry.operands)
    }

    fn finish(&self) -> Verdict {
        if self.rest.is_empty() { Ok(()) } else { Err(Invalid::new("the instruction has too many operands")) }
    }
}
