//! Emission.
//!
//! Types, constants and variables are declared when code first uses them, and each thing that is written records what
//! it needs. So afterwards the words, the capabilities and the interface lists agree.

mod capabilities;
mod constants;
mod entry_points;
mod functions;
mod instructions;
mod memory_model;
mod needs;
mod stream;
mod types;
mod usage;
mod variables;

use rustc_hash::FxHashMap;
use spirv::{AddressingModel, BuiltIn, Capability, Decoration, MemoryModel, Op as S, SourceLanguage};

use crate::diagnostic::{Fallible, Fault, Frame, Position, excess};
use crate::ir::{Context, SymbolId, Type, Unit};
use crate::reflection::{DataType, Requirements};
use crate::target::Pointers;
use crate::{Options, naga};
use functions::{Body, Summary};
use needs::Needs;
use stream::{Stream, string};

pub struct Emitted {
    pub words: Vec<u32>,
    /// For each instruction, what it comes from. The module's own come from no place.
    pub positions: Vec<Position>,
    pub requirements: Requirements,
}

const NO_PLACE: Position = Position::MAX;

/// Finds a position in the front end's source.
type Lines<'a> = &'a dyn Fn(Position) -> Option<Frame>;

type Id = u32;

/// The sections that follow the capabilities and extensions, in their order.
#[derive(Clone, Copy)]
enum Section {
    Preamble,
    EntryPoints,
    Modes,
    Strings,
    Names,
    Decorations,
    Declarations,
    Imports,
    Definitions,
}

struct Emitter<'a> {
    lines: Lines<'a>,
    cx: &'a Context,
    options: &'a Options,
    sections: [Stream; Section::Definitions as usize + 1],
    bound: Id,
    /// The position that requirements and faults are blamed on.
    at: Position,
    fault: Option<Box<Fault>>,
    needs: Needs,
    /// Declarations by their words, less the result id.
    declared: FxHashMap<Vec<u32>, Id>,
    /// The few number types that a module has are found faster in a list.
    numbers: Vec<(Type, Id)>,
    compounds: FxHashMap<Type, Id>,
    aggregates: FxHashMap<(DataType, types::Role), Id>,
    /// By index, where zero stands for what is not declared yet.
    constants: Vec<Id>,
    variables: Vec<Id>,
    root_tags: Vec<u32>,
    functions: FxHashMap<SymbolId, Id>,
    /// By built-in, and by the decoration that a stage needs it to have.
    builtins: FxHashMap<(BuiltIn, Option<Decoration>), Id>,
    /// How many variables are waiting for their initialisers.
    nesting: u32,
    /// How many roots have been given a number.
    tags: u32,
    /// The extended instruction sets, by their names.
    libraries: Vec<(&'static str, Id)>,
    strings: FxHashMap<String, Id>,
    body: Body,
    /// Room for the operands of one instruction.
    scratch: Vec<u32>,
}

pub fn emit(cx: &Context, units: &[Unit], options: &Options, lines: Lines) -> Fallible<Emitted> {
    let mut emitter = Emitter {
        lines,
        cx,
        options,
        sections: Default::default(),
        bound: 1,
        at: 0,
        fault: None,
        needs: Needs::default(),
        declared: FxHashMap::default(),
        numbers: Vec::new(),
        compounds: FxHashMap::default(),
        aggregates: FxHashMap::default(),
        constants: vec![0; cx.constants.len()],
        variables: vec![0; cx.roots.len()],
        functions: FxHashMap::default(),
        root_tags: vec![0; cx.roots.len()],
        builtins: FxHashMap::default(),
        nesting: 0,
        tags: 0,
        libraries: Vec::new(),
        strings: FxHashMap::default(),
        body: Body::default(),
        scratch: Vec::new(),
    };
    let basics: &[_] =
        if cx.platform.is_opencl() { &[Capability::Kernel, Capability::Addresses] } else { &[Capability::Shader] };
    basics.iter().for_each(|&capability| emitter.require(capability));
    for unit in units {
        let id = emitter.fresh();
        emitter.functions.insert(unit.symbol, id);
    }
    let summaries: Vec<Summary> = units.iter().map(|unit| emitter.function(unit)).collect();
    emitter.entry_points(units, &summaries);
    emitter.suit_naga(units);
    emitter.models();
    emitter.finish()
}

impl Emitter<'_> {
    fn suit_naga(&mut self, units: &[Unit]) {
        if !self.cx.platform.is_opencl() && units.iter().any(|unit| naga::misreadings::find(self.cx, unit).is_some()) {
            self.write(Section::Declarations, S::NoLine, &[]);
        }
    }

    fn models(&mut self) {
        let addressing = match self.cx.platform.pointers {
            Pointers::Physical { bits: 32 } => AddressingModel::Physical32,
            Pointers::Physical { .. } => AddressingModel::Physical64,
            Pointers::Logical if self.needs.has(Capability::PhysicalStorageBufferAddresses) => {
                AddressingModel::PhysicalStorageBuffer64
            }
            Pointers::Logical => AddressingModel::Logical,
        };
        let mut memory = MemoryModel::GLSL450;
        if self.cx.platform.is_opencl() {
            let (major, minor) = self.cx.opencl_version;
            self.write(Section::Strings, S::Source, &[SourceLanguage::OpenCL_C as u32, 100_000 * major + 1000 * minor]);
            memory = MemoryModel::OpenCL;
        } else if self.cx.has_vulkan_memory_model {
            self.require(Capability::VulkanMemoryModel);
            memory = MemoryModel::Vulkan;
        }
        self.at = NO_PLACE;
        self.write(Section::Preamble, S::MemoryModel, &[addressing as u32, memory as u32]);
    }

    fn string(&mut self, text: &str) -> Id {
        self.strings.get(text).copied().unwrap_or_else(|| {
            let id = self.fresh();
            self.write(Section::Strings, S::String, &[&[id][..], &string(text)].concat());
            *self.strings.entry(text.into()).or_insert(id)
        })
    }
    fn fresh(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    fn fail(&mut self, fault: Box<Fault>) {
        self.fault.get_or_insert(fault.at(self.at));
    }

    fn check_length(&mut self, opcode: S, operands: &[u32]) {
        if operands.len() >= usize::from(u16::MAX) {
            self.fail(excess!("this needs an Op{opcode:?} longer than SPIR-V's limit of 65,535 words"));
        }
    }

    fn write(&mut self, section: Section, opcode: S, operands: &[u32]) {
        self.check_length(opcode, operands);
        self.sections[section as usize].push(opcode, operands, self.at);
    }

    /// Declares a type, or with `ty` a constant or a variable, that is equal to no other.
    fn declare_new(&mut self, opcode: S, ty: Option<Id>, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.write(Section::Declarations, opcode, &[ty.as_slice(), &[id], operands].concat());
        id
    }

    fn declare(&mut self, opcode: S, ty: Option<Id>, operands: &[u32]) -> Id {
        let key = [&[opcode as u32], ty.as_slice(), operands].concat();
        self.declared.get(&key).copied().unwrap_or_else(|| {
            let id = self.declare_new(opcode, ty, operands);
            self.declared.insert(key, id);
            id
        })
    }

    fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.write(Section::Decorations, S::Decorate, &[&[id, decoration as u32], operands].concat());
    }

    /// Names an id, or a member of one.
    fn name(&mut self, target: &[u32], name: &str) {
        if self.options.debug_names && !name.is_empty() {
            let opcode = if target.len() == 1 { S::Name } else { S::MemberName };
            self.write(Section::Names, opcode, &[target, &string(name)].concat());
        }
    }

    fn finish(mut self) -> Fallible<Emitted> {
        if self.bound > 0x3f_ffff {
            self.fail(excess!("the module needs more ids than SPIR-V's limit of 4,194,303"));
        }
        self.fault.take().map_or(Ok(()), Err)?;
        let requirements = self.needs.requirements(self.cx.platform, self.options)?;
        let version = 1 << 16 | u32::from(requirements.spirv_version.1) << 8;
        let mut module = Stream { words: vec![spirv::MAGIC_NUMBER, version, 0, self.bound, 0], positions: Vec::new() };
        self.needs.capabilities().for_each(|capability| module.push(S::Capability, &[capability as u32], NO_PLACE));
        requirements
            .spirv_extensions
            .iter()
            .for_each(|extension| module.push(S::Extension, &string(extension), NO_PLACE));
        self.sections.iter().for_each(|section| module.append(section));
        Ok(Emitted { words: module.words, positions: module.positions, requirements })
    }
}
