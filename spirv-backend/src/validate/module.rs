//! A decoded module, and the questions that rules ask of it.
//!
//! Every question has an answer. An undefined id stands for an `OpNop`, and an operand past the last is 0, so a rule
//! needs no guard against faults that another rule reports.

use std::{collections::BTreeSet, fmt, ops::Deref};

use rustc_hash::FxHashMap;
use spirv::{AddressingModel, Capability, Decoration, Op, StorageClass};

use super::{Environment, Invalid, Verdict, text};
use crate::grammar::{self, Instruction, Kind};

pub struct Module<'a> {
    pub environment: Environment,
    /// The minor version.
    pub version: u8,
    pub addressing: u32,
    pub memory_model: u32,
    /// The instructions, after the `OpNop` at index 0.
    pub records: Vec<Record<'a>>,
    /// The index of each id's instruction.
    pub definitions: Vec<u32>,
    /// The id operands of all instructions.
    pub uses: Vec<u32>,
    /// The enumerated operands of all instructions, each with its instruction's index.
    pub enumerants: Vec<(u32, Kind, u32)>,
    /// Sorted.
    pub annotations: Vec<Annotation>,
    /// Whether any of them applies a decoration group.
    pub has_groups: bool,
    /// A bit for each capability that is declared or implied.
    pub capabilities: [u64; 128],
    /// The narrow numbers that a shader has no capability to compute with, as [`holds`] bits.
    pub storage_only: u16,
    /// Whether a constant overrides the workgroup size of every entry point.
    pub has_size_constant: bool,
    pub extensions: BTreeSet<String>,
    pub instruction_sets: FxHashMap<u32, InstructionSet>,
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub op: Op,
    pub grammar: &'static Instruction,
    /// The result's type, or 0.
    pub type_id: u32,
    /// The result, or 0.
    pub id: u32,
    /// The words after those two.
    pub args: &'a [u32],
    pub index: u32,
    /// The index of the enclosing `OpFunction`, or 0.
    pub function: u32,
    /// The index of the enclosing `OpLabel`, or 0.
    pub block: u32,
    /// Its range in [`Module::uses`].
    pub uses: (u32, u32),
    /// For a type, a union of [`holds`] bits.
    pub holds: u16,
    /// See [`Inst::root`].
    pub root: u32,
}

/// What a type may be, or contain at any depth short of a pointer.
pub mod holds {
    pub const BOOL: u16 = 1;
    pub const INT8: u16 = 1 << 1;
    pub const INT16: u16 = 1 << 2;
    pub const FLOAT16: u16 = 1 << 3;
    /// An integer or a double.
    pub const UNINTERPOLATED: u16 = 1 << 4;
    pub const RUNTIME_ARRAY: u16 = 1 << 5;
    /// A pointer that has no address under logical addressing.
    pub const POINTER: u16 = 1 << 6;
    /// An image, a sampler or an acceleration structure.
    pub const DESCRIPTOR: u16 = 1 << 7;
    /// A pointer to a physical storage buffer.
    pub const ADDRESS: u16 = 1 << 8;
    pub const NUMBER32: u16 = 1 << 9;
    pub const NUMBER64: u16 = 1 << 10;
    pub const COOPERATIVE_MATRIX: u16 = 1 << 11;
    pub const RAY_QUERY: u16 = 1 << 12;
}

/// Says that the instruction at `index` decorates an id, or one of its members.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Annotation {
    pub target: u32,
    pub member: u32,
    pub decoration: u32,
    pub index: u32,
}

/// The member number that stands for the id itself.
pub const WHOLE: u32 = u32::MAX;
/// The decoration that stands for all those of a group.
pub const GROUP: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub enum InstructionSet {
    Known(&'static grammar::InstructionSet),
    NonSemantic,
}

impl<'a> Module<'a> {
    pub fn new(environment: Environment, version: u8, bound: u32) -> Self {
        let op = Op::Nop;
        let grammar = grammar::of(Op::Nop);
        let nop = Record {
            op,
            grammar,
            type_id: 0,
            id: 0,
            args: &[],
            index: 0,
            function: 0,
            block: 0,
            uses: (0, 0),
            holds: 0,
            root: 0,
        };
        Self {
            environment,
            version,
            addressing: 0,
            memory_model: 0,
            records: vec![nop],
            definitions: vec![0; bound as usize],
            uses: Vec::new(),
            enumerants: Vec::new(),
            annotations: Vec::new(),
            has_groups: false,
            capabilities: [0; 128],
            storage_only: 0,
            has_size_constant: false,
            extensions: BTreeSet::new(),
            instruction_sets: FxHashMap::default(),
        }
    }

    pub fn at(&self, index: u32) -> Inst<'_, 'a> {
        let records = self.records.as_slice();
        Inst { module: self, record: &records[if (index as usize) < records.len() { index as usize } else { 0 }] }
    }

    pub fn def(&self, id: u32) -> Inst<'_, 'a> {
        let definitions = self.definitions.as_slice();
        self.at(if (id as usize) < definitions.len() { definitions[id as usize] } else { 0 })
    }

    pub fn last(&self) -> Inst<'_, 'a> {
        self.at(self.records.len() as u32 - 1)
    }

    /// The instructions from an index on.
    pub fn from(&self, index: u32) -> impl Iterator<Item = Inst<'_, 'a>> + Clone {
        self.records[index as usize..].iter().map(|record| Inst { module: self, record })
    }

    /// The instructions before the first function.
    pub fn globals(&self) -> impl Iterator<Item = Inst<'_, 'a>> + Clone {
        self.from(1).take_while(|inst| inst.function == 0)
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities[capability as usize / 64] >> (capability as usize % 64) & 1 != 0
    }

    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    pub fn is_vulkan(&self) -> bool {
        matches!(self.environment, Environment::Vulkan(_))
    }

    /// Whether pointers, physical storage buffers' aside, have no address.
    pub fn is_logical(&self) -> bool {
        self.addressing != AddressingModel::Physical32 as u32 && self.addressing != AddressingModel::Physical64 as u32
    }

    /// The instructions that put one decoration on an id or a member, in the order of the module.
    pub fn decorating(&self, target: u32, member: u32, decoration: u32) -> impl Iterator<Item = Inst<'_, 'a>> {
        let key = (target, member, decoration);
        let key_of = |it: &Annotation| (it.target, it.member, it.decoration);
        let start = self.annotations.partition_point(|it| key_of(it) < key);
        self.annotations[start..].iter().take_while(move |it| key_of(it) == key).map(|it| self.at(it.index))
    }
}

/// An instruction in its module. It also stands for the type or the value that it defines.
#[derive(Clone, Copy)]
pub struct Inst<'m, 'a> {
    pub module: &'m Module<'a>,
    record: &'m Record<'a>,
}

impl<'a> Deref for Inst<'_, 'a> {
    type Target = Record<'a>;

    fn deref(&self) -> &Record<'a> {
        self.record
    }
}

impl PartialEq for Inst<'_, '_> {
    fn eq(&self, other: &Self) -> bool {
        self.record.index == other.record.index
    }
}

impl<'m, 'a> Inst<'m, 'a> {
    /// Applies rules to an altered copy of this instruction, and blames this one for what they find.
    pub fn check_as(self, altered: Record<'a>, rules: fn(Inst) -> Verdict) -> Verdict {
        let grammar = grammar::instruction(altered.op as u32).unwrap_or(altered.grammar);
        let copy = Inst { module: self.module, record: &Record { grammar, ..altered } };
        rules(copy).map_err(|error| error.at(text::instruction(self)))
    }

    #[cold]
    pub fn breaks(self, rule: fmt::Arguments) -> Invalid {
        Invalid::new(rule.to_string()).at(text::instruction(self)).numbered((self.index as usize).checked_sub(1))
    }

    pub fn arg(self, position: usize) -> u32 {
        let args = self.record.args;
        if position < args.len() { args[position] } else { 0 }
    }

    /// The definition of the id at a position.
    pub fn operand(self, position: usize) -> Self {
        self.module.def(self.arg(position))
    }

    /// The type of the result.
    pub fn ty(self) -> Self {
        self.module.def(self.record.type_id)
    }

    /// The type of the value at a position.
    pub fn type_of(self, position: usize) -> Self {
        self.operand(position).ty()
    }

    /// The id operands, less the result and its type.
    pub fn uses(self) -> &'m [u32] {
        &self.module.uses[self.record.uses.0 as usize..self.record.uses.1 as usize]
    }

    /// The innermost element of an array type, the start of a run of access chains and copies, or else itself.
    /// Decoding notes it, because a walk at each use would be quadratic.
    pub fn root(self) -> Self {
        self.module.at(self.record.root)
    }

    /// The set of an `OpExtInst`.
    pub fn instruction_set(self) -> Option<InstructionSet> {
        self.module.instruction_sets.get(&self.arg(0)).copied()
    }

    /// The value of an integer constant that cannot be specialised, zero-extended.
    pub fn integer(self) -> Option<u64> {
        let known = matches!(self.op, Op::Constant | Op::ConstantNull) && self.ty().op == Op::TypeInt;
        known.then(|| u64::from(self.arg(1)) << 32 | u64::from(self.arg(0)))
    }

    pub fn is_constant_or_undef(self) -> bool {
        self.op.is_constant() || self.op == Op::Undef
    }

    /// The first parameter of a decoration on this id, or 0 if it takes none.
    pub fn decoration(self, decoration: Decoration) -> Option<u32> {
        self.member_decoration(WHOLE, decoration)
    }

    pub fn member_decoration(self, member: u32, decoration: Decoration) -> Option<u32> {
        let inst = self.decorator(member, decoration)?;
        Some(inst.arg(if matches!(inst.op, Op::MemberDecorate | Op::MemberDecorateString) { 3 } else { 2 }))
    }

    /// The first instruction that gives a member this decoration, directly or through a group.
    pub fn decorator(self, member: u32, decoration: Decoration) -> Option<Self> {
        let module = self.module;
        let direct = module.decorating(self.id, member, decoration as u32).next();
        if direct.is_some() || !module.has_groups {
            return direct;
        }
        let mut groups = module.decorating(self.id, member, GROUP);
        groups.find_map(|group| module.decorating(group.arg(0), WHOLE, decoration as u32).next())
    }

    pub fn is_decorated(self, decoration: Decoration) -> bool {
        self.decoration(decoration).is_some()
    }
}

/// Questions about types.
impl Inst<'_, '_> {
    /// A vector's component type, or else the type itself.
    pub fn scalar(self) -> Self {
        if matches!(self.record.op, Op::TypeVector) { self.operand(0) } else { self }
    }

    pub fn lanes(self) -> u32 {
        if matches!(self.record.op, Op::TypeVector) { self.arg(1) } else { 1 }
    }

    /// The bits in each lane of a number, or 0.
    pub fn width(self) -> u32 {
        let scalar = self.scalar();
        if matches!(scalar.record.op, Op::TypeInt | Op::TypeFloat) { scalar.arg(0) } else { 0 }
    }

    pub fn is_array(self) -> bool {
        matches!(self.op, Op::TypeArray | Op::TypeRuntimeArray)
    }

    /// What is left under all levels of arrays.
    pub fn without_arrays(self) -> Self {
        if self.is_array() { self.root() } else { self }
    }

    /// The number of parts of a composite, where the module fixes it.
    pub fn count(self) -> Option<u64> {
        match self.op {
            Op::TypeVector | Op::TypeMatrix => Some(self.arg(1).into()),
            Op::TypeArray => self.operand(1).integer(),
            Op::TypeStruct => Some(self.args.len() as u64),
            _ => None,
        }
    }

    /// The type of one part of a composite. Only a struct's depends on the index.
    pub fn part(self, index: u64) -> Option<Self> {
        match self.op {
            Op::TypeStruct => self.args.get(usize::try_from(index).ok()?).map(|&member| self.module.def(member)),
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => Some(self.operand(0)),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV | Op::TypeVectorIdEXT => Some(self.operand(0)),
            _ => None,
        }
    }

    /// The storage class, if this is a pointer.
    pub fn class(self) -> Option<StorageClass> {
        let pointer = matches!(self.op, Op::TypePointer | Op::TypeUntypedPointerKHR);
        if pointer { StorageClass::from_u32(self.arg(0)) } else { None }
    }

    pub fn pointee(self) -> Self {
        if matches!(self.record.op, Op::TypePointer) { self.operand(1) } else { self.module.at(0) }
    }

    /// Whether a type, or the pointee, comes from an extension whose rules we do not know.
    pub fn is_exotic(self) -> bool {
        const KNOWN: [Op; 3] = [Op::TypeAccelerationStructureKHR, Op::TypeRayQueryKHR, Op::TypeCooperativeMatrixKHR];
        let exotic = |ty: Self| grammar::is_extension(ty.op) && ty.op.is_type() && !KNOWN.contains(&ty.op);
        exotic(self) || exotic(self.pointee())
    }
}
