//! Emission.
//!
//! Types, constants and variables are declared when code first uses them, and each thing that is written records what
//! it needs. So afterwards the words, the capabilities and the interface lists agree.

mod capabilities;
mod constants;
mod entry_points;
mod functions;
mod instructions;
mod needs;
mod types;
mod variables;

use rustc_hash::FxHashMap;
use spirv::{AddressingModel, BuiltIn, Capability, Decoration, MemoryModel, Op as S, SourceLanguage};

use crate::Options;
use crate::diagnostic::{Fallible, Fault, Position, fault};
use crate::ir::{Context, Module, Type, Unit};
use crate::limits::MAX_NAME_BYTES;
use crate::reflection::{DataType, Requirements};
use crate::target::Pointers;
use functions::{Body, Summary};
use needs::Needs;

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
    module: &'a Module,
    cx: &'a Context,
    options: &'a Options,
    sections: [Vec<u32>; Section::Definitions as usize + 1],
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
    functions: Vec<Id>,
    root_tags: Vec<u32>,
    /// By built-in and flatness.
    builtins: Vec<((BuiltIn, bool), Id)>,
    /// How many variables are waiting for their initialisers.
    nesting: u32,
    /// How many roots have been given a number.
    tags: u32,
    library: Option<Id>,
    files: FxHashMap<&'a str, Id>,
    body: Body,
    /// Room for the operands of one instruction.
    scratch: Vec<u32>,
}

pub fn emit(module: &Module, cx: &Context, units: &[Unit], options: &Options) -> Fallible<(Vec<u32>, Requirements)> {
    let mut emitter = Emitter {
        module,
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
        functions: vec![0; module.symbols.len()],
        root_tags: vec![0; cx.roots.len()],
        builtins: Vec::new(),
        nesting: 0,
        tags: 0,
        library: None,
        files: FxHashMap::default(),
        body: Body::default(),
        scratch: Vec::new(),
    };
    let (addressing, memory, capabilities): (_, _, &[_]) = match cx.platform.pointers {
        Pointers::Logical => (AddressingModel::Logical, MemoryModel::GLSL450, &[Capability::Shader]),
        Pointers::Physical { bits } => {
            let addressing = if bits == 32 { AddressingModel::Physical32 } else { AddressingModel::Physical64 };
            (addressing, MemoryModel::OpenCL, &[Capability::Kernel, Capability::Addresses])
        }
    };
    capabilities.iter().for_each(|&capability| emitter.require(capability));
    units.iter().for_each(|unit| emitter.functions[unit.symbol.index()] = emitter.fresh());
    let summaries: Vec<Summary> = units.iter().map(|unit| emitter.function(unit)).collect();
    emitter.entry_points(units, &summaries);
    emitter.write(Section::Preamble, S::MemoryModel, &[addressing as u32, memory as u32]);
    if cx.platform.is_opencl() {
        emitter.write(Section::Strings, S::Source, &[SourceLanguage::OpenCL_C as u32, opencl_version(module, cx)]);
    }
    emitter.finish()
}

/// The version of OpenCL C as `OpSource` codes it. Runtimes pick their library by it, and assume 1.2 without it, which
/// lacks `get_local_linear_id` and others. IR that names no version may use any function, so it gets the newest.
fn opencl_version(module: &Module, cx: &Context) -> u32 {
    let versions = module.named("opencl.ocl.version").filter_map(|items| match items {
        [major, minor] => Some((major.number(cx)?.min(9), minor.number(cx)?.min(9))),
        _ => None,
    });
    let (major, minor) = versions.max().unwrap_or((3, 0));
    100_000 * major + 1000 * minor
}

fn write(words: &mut Vec<u32>, opcode: S, operands: &[u32]) {
    words.push((operands.len() as u32 + 1) << 16 | opcode as u32);
    words.extend_from_slice(operands);
}

/// A literal string, which ends at its first NUL.
fn string(text: &str) -> Vec<u32> {
    let text = text.split('\0').next().unwrap_or_default();
    let end = (0..=MAX_NAME_BYTES.min(text.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    let mut words = vec![0; end / 4 + 1];
    for (index, &byte) in text.as_bytes()[..end].iter().enumerate() {
        words[index / 4] |= u32::from(byte) << (index % 4 * 8);
    }
    words
}

impl Emitter<'_> {
    fn fresh(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    fn fail(&mut self, fault: Box<Fault>) {
        self.fault.get_or_insert(fault.at(self.at));
    }

    fn check_length(&mut self, opcode: S, operands: &[u32]) {
        if operands.len() >= usize::from(u16::MAX) {
            self.fail(fault!("this needs an Op{opcode:?} longer than SPIR-V's limit of 65,535 words"));
        }
    }

    fn write(&mut self, section: Section, opcode: S, operands: &[u32]) {
        self.check_length(opcode, operands);
        write(&mut self.sections[section as usize], opcode, operands);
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

    fn finish(mut self) -> Fallible<(Vec<u32>, Requirements)> {
        if self.bound > 0x3f_ffff {
            self.fail(fault!("the module needs more ids than SPIR-V's limit of 4,194,303"));
        }
        self.fault.take().map_or(Ok(()), Err)?;
        let requirements = self.needs.requirements(self.cx.platform, self.options)?;
        let mut words =
            vec![spirv::MAGIC_NUMBER, 1 << 16 | u32::from(requirements.spirv_version.1) << 8, 0, self.bound, 0];
        self.needs.capabilities().for_each(|capability| write(&mut words, S::Capability, &[capability as u32]));
        requirements.spirv_extensions.iter().for_each(|extension| write(&mut words, S::Extension, &string(extension)));
        self.sections.iter().for_each(|section| words.extend_from_slice(section));
        Ok((words, requirements))
    }
}
