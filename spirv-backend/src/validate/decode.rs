//! Turns words into a [`Module`], refusing whatever does not fit the grammar.

use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use super::module::{Annotation, GROUP, Inst, InstructionSet, Module, Record, WHOLE, holds};
use super::operands::{self, Operand};
use super::{Environment, Invalid, InvalidKind, Verdict, text};
use crate::grammar::{self, Instruction, Kind};

pub const HEADER_WORDS: usize = 5;
/// The specification's universal limit.
const MAX_BOUND: u32 = 4_194_303;

pub fn module(words: &[u32], environment: Environment) -> Result<Module<'_>, Invalid> {
    let (version, bound) = header(words)?;
    let mut module = Module::new(environment, version, bound);
    // An instruction takes about four words, two of them id operands.
    module.records.reserve(words.len() / 3);
    module.uses.reserve(words.len() / 2);
    let mut operands = Vec::new();
    let mut grammars = grammar::Memo::new();
    let mut rest = &words[HEADER_WORDS..];
    while let Some(&first) = rest.first() {
        let place = || format!("at word {}", words.len() - rest.len());
        let Some(([_, body @ ..], after)) = rest.split_at_checked(first as usize >> 16) else {
            return Err(Invalid::new("an instruction's word count is zero, or passes the end").at(place()));
        };
        let Some(grammar) = grammars.instruction(first & 0xffff) else {
            return Err(Invalid::new(format!("{} is no opcode", first & 0xffff)).at(place()));
        };
        let record = record(&module, grammar, body).map_err(|error| error.at(place()))?;
        module.records.push(record);
        let inst = module.last();
        operands::split(inst, &mut operands).map_err(|error| error.at(text::instruction(inst)))?;
        index(&mut module, &operands)?;
        rest = after;
    }
    module.annotations.sort_unstable();
    if module.has(Capability::Shader) {
        let lacks = |capability, bit| if module.has(capability) { 0 } else { bit };
        module.storage_only = lacks(Capability::Int8, holds::INT8)
            | lacks(Capability::Int16, holds::INT16)
            | lacks(Capability::Float16, holds::FLOAT16);
    }
    Ok(module)
}

pub fn not_spirv() -> Invalid {
    Invalid::new("this is not SPIR-V: it does not start with the magic number").of_kind(InvalidKind::NotSpirv)
}

/// The minor version and the bound on ids.
fn header(words: &[u32]) -> Result<(u8, u32), Invalid> {
    match *words {
        [spirv::MAGIC_NUMBER, version, _, bound, _, ..] => match version.to_be_bytes() {
            _ if bound > MAX_BOUND => Err(Invalid::new(format!("the bound on ids may be at most {MAX_BOUND}"))),
            [0, 1, minor @ 0..=6, 0] => Ok((minor, bound)),
            _ => Err(Invalid::new(format!("{version:#010x} is no version of SPIR-V"))),
        },
        [spirv::MAGIC_NUMBER, ..] => Err(Invalid::new("the module ends within its header")),
        _ => Err(not_spirv()),
    }
}

fn record<'a>(module: &Module, grammar: &'static Instruction, mut args: &'a [u32]) -> Result<Record<'a>, Invalid> {
    let mut type_id = 0;
    let mut id = 0;
    for operand in grammar.operands {
        let field = match operand.kind() {
            Kind::IdResultType => &mut type_id,
            Kind::IdResult => &mut id,
            _ => break,
        };
        let [word @ 1..=u32::MAX, rest @ ..] = args else {
            return Err(Invalid::new(format!("Op{} needs a {:?} other than 0", grammar.name, operand.kind())));
        };
        *field = *word;
        args = rest;
    }
    let op = grammar.code;
    let previous = module.last();
    let index = previous.index + 1;
    let (function, block) = match (previous.op, op) {
        (_, Op::Function) => (index, 0),
        (Op::FunctionEnd, _) => (0, 0),
        (_, Op::Label) => (previous.function, index),
        _ => (previous.function, previous.block),
    };
    let uses = (module.uses.len() as u32, module.uses.len() as u32);
    Ok(Record { op, grammar, type_id, id, args, index, function, block, uses, holds: 0, root: index })
}

/// Enters the last instruction in the module's tables.
fn index(module: &mut Module, operands: &[Operand]) -> Verdict {
    let inst = module.last();
    ensure!(inst, (inst.id as usize) < module.definitions.len() || inst.id == 0, "an id must be below the bound");
    ensure!(inst, module.def(inst.id).index == 0, "%{} is defined twice", inst.id);
    let holds = if inst.op.is_type() { contents(inst) } else { 0 };
    let root = match inst.op {
        Op::TypeArray | Op::TypeRuntimeArray => inst.operand(0).without_arrays().index,
        Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => inst.operand(0).root,
        _ => inst.index,
    };
    let Record { op, id, args, index, .. } = *inst;
    if id != 0 {
        module.definitions[id as usize] = index;
    }
    for operand in operands {
        match *operand {
            Operand::Id(id) => module.uses.push(id),
            Operand::Enumerant(kind, word) => module.enumerants.push((index, kind, word)),
            _ => {}
        }
    }
    let record = &mut module.records[index as usize];
    record.holds = holds;
    record.root = root;
    record.uses.1 = module.uses.len() as u32;

    match (op, args) {
        _ if op.is_annotation() => annotate(module, op, args, index),
        (Op::Capability, &[word]) => Capability::from_u32(word).into_iter().for_each(|it| declare(module, it)),
        (Op::Extension, name) => _ = module.extensions.insert(operands::string(name)),
        (Op::MemoryModel, &[addressing, memory]) => {
            module.addressing = addressing;
            module.memory_model = memory;
        }
        (Op::ExtInstImport, name) => {
            let name = operands::string(name);
            let set = match grammar::InstructionSet::named(&name) {
                _ if name.starts_with("NonSemantic.") => InstructionSet::NonSemantic,
                Some(set) => InstructionSet::Known(set),
                None => return Err(module.last().breaks(format_args!("there is no such instruction set"))),
            };
            module.instruction_sets.insert(id, set);
        }
        _ => {}
    }
    Ok(())
}

fn annotate(module: &mut Module, op: Op, args: &[u32], index: u32) {
    const SIZE: [u32; 2] = [Decoration::BuiltIn as u32, BuiltIn::WorkgroupSize as u32];
    module.has_size_constant |= op == Op::Decorate && args[1..] == SIZE;
    module.has_groups |= matches!(op, Op::GroupDecorate | Op::GroupMemberDecorate);
    let mut add =
        |target, member, decoration| module.annotations.push(Annotation { target, member, decoration, index });
    match (op, args) {
        (Op::Decorate | Op::DecorateId | Op::DecorateString, &[target, word, ..]) => add(target, WHOLE, word),
        (Op::MemberDecorate | Op::MemberDecorateString, &[target, member, word, ..]) => add(target, member, word),
        (Op::GroupDecorate, [_, targets @ ..]) => targets.iter().for_each(|&target| add(target, WHOLE, GROUP)),
        (Op::GroupMemberDecorate, [_, pairs @ ..]) => pairs.chunks_exact(2).for_each(|it| add(it[0], it[1], GROUP)),
        _ => {}
    }
}

/// Declares a capability, and those that it implies.
fn declare(module: &mut Module, capability: Capability) {
    if !module.has(capability) {
        module.capabilities[capability as usize / 64] |= 1 << (capability as usize % 64);
        for &implied in Kind::Capability.capabilities(capability as u32) {
            declare(module, implied);
        }
    }
}

/// What a type [`holds`]. Its parts come first in the module, so no rule has to walk a type to learn this.
fn contents(ty: Inst) -> u16 {
    match (ty.op, ty.arg(0)) {
        (Op::TypeBool, _) => holds::BOOL,
        (Op::TypeInt, 8) => holds::INT8 | holds::UNINTERPOLATED,
        (Op::TypeInt, 16) => holds::INT16 | holds::UNINTERPOLATED,
        (Op::TypeInt | Op::TypeFloat, 64) => holds::NUMBER64 | holds::UNINTERPOLATED,
        (Op::TypeInt, _) => holds::NUMBER32 | holds::UNINTERPOLATED,
        (Op::TypeFloat, 32) => holds::NUMBER32,
        (Op::TypeFloat, 16) if ty.args.len() == 1 => holds::FLOAT16,
        (Op::TypeVector | Op::TypeMatrix | Op::TypeArray, _) => ty.operand(0).holds,
        (Op::TypeRuntimeArray, _) => ty.operand(0).holds | holds::RUNTIME_ARRAY,
        (Op::TypeStruct, _) => ty.args.iter().fold(0, |all, &member| all | ty.module.def(member).holds),
        (Op::TypePointer, class) if class != StorageClass::PhysicalStorageBuffer as u32 => holds::POINTER,
        (Op::TypePointer, _) => holds::ADDRESS,
        (Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeAccelerationStructureKHR, _) => {
            holds::DESCRIPTOR
        }
        (Op::TypeCooperativeMatrixKHR, _) => holds::COOPERATIVE_MATRIX,
        (Op::TypeRayQueryKHR, _) => holds::RAY_QUERY,
        _ => 0,
    }
}
