//! Reads a shader, and from libraries what it needs, into one module.
//!
//! Afterwards the platform and every layout are known, and a declaration that another file defines is an alias.

mod archive;
mod library;
mod on_demand;
mod report;

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Fallible, Position, fault};
use crate::ir::{Context, DataLayout, Module, SymbolId};
use crate::parse::{Index, Scope};
use crate::target::{Platform, Pointers};
use crate::{Diagnostic, Error, MAX_SOURCE_BYTES, Options, Source, Target, source, well_formed};
pub use library::Library;

struct Language {
    signs: &'static [&'static str],
    language: &'static str,
    remedy: &'static str,
}

/// Sure signs of text that is in another language, with the remedy for each.
const OTHER_LANGUAGES: [Language; 4] = [
    Language {
        signs: &["OpCapability", "OpMemoryModel"],
        language: "SPIR-V assembly",
        remedy: "assemble it with `spirv-as`",
    },
    Language { signs: &["#version"], language: "GLSL", remedy: "compile it with glslang, which writes SPIR-V itself" },
    Language {
        signs: &["numthreads(", "SV_", "cbuffer ", "StructuredBuffer<", "register("],
        language: "HLSL",
        remedy: LOWER_IT,
    },
    Language { signs: &["kernel void", "#include", "#define"], language: "C or OpenCL C", remedy: LOWER_IT },
];
const LOWER_IT: &str =
    "give it its own extension, and lower it with clang's `-emit-llvm`, by hand or as a front end in spirv.toml";

struct File<'a> {
    source: &'a Source,
    /// The position of its first byte.
    base: Position,
    index: Cow<'a, Index>,
    scope: Scope<'a>,
}

impl<'a> File<'a> {
    fn of_library(library: &'a Library, base: Position) -> Self {
        let mut scope = Scope::new(&library.source.text, base, Some(&library.index));
        scope.skips_panics = library.is_standard;
        Self { source: &library.source, base, index: Cow::Borrowed(&library.index), scope }
    }
}

#[derive(Default)]
pub(crate) struct Program<'a> {
    pub module: Module,
    pub cx: Context,
    /// The names that were looked up among the libraries, unless the shader is in one of them.
    imports: Option<Vec<String>>,
    /// The symbols that can be entry points or exports.
    shader_symbols: Range<u32>,
    /// What the shader's own file offers to libraries.
    own_definitions: FxHashMap<String, SymbolId>,
    /// The libraries that take part.
    members: Vec<&'a Library>,
    /// The shader's own file, and each library that has been opened.
    files: Vec<File<'a>>,
    /// How much of the module's list of debug info has been indexed, and that index.
    debug_nodes: RefCell<(usize, FxHashMap<Position, Position>)>,
    is_loaded: bool,
}

impl<'a> Program<'a> {
    /// Reads a whole file, and links it.
    pub fn load(source: &'a Source, libraries: &'a [Library], options: &Options) -> Result<Self, Error> {
        let mut program = Self::default();
        program.read(source)?;
        if program.module.symbols.is_empty() {
            let empty = Diagnostic::new(format!("{} is empty: it defines no function", source.name));
            return Err(empty.help("write a shader in it, or delete it").into());
        }
        program.shader_symbols = 0..program.module.symbols.len() as u32;
        program.choose_platform(options).map_err(|fault| program.error(vec![*fault]))?;
        program.cx.types.lay_out().map_err(|fault| program.error(vec![*fault]))?;
        program.check(well_formed::check(&program.module, &program.cx, program.own_symbols()))?;
        program.link(libraries).map_err(|fault| program.error(vec![*fault]))?;
        program.is_loaded = true;
        Ok(program)
    }

    /// Starts from one function of a library, which all the others serve.
    pub fn load_function(
        name: &'a str,
        home: &'a Library,
        all: &[&'a Library],
        options: &Options,
    ) -> Result<Self, Error> {
        let mut program = Self { members: all.to_vec(), ..Self::default() };
        let mut load = || {
            program.open(home)?;
            program.choose_platform(options)?;
            let id = program.files[0].scope.symbol(name.into(), 0, &mut program.module);
            program.shader_symbols = id.0..id.0 + 1;
            program.read_mentions(0)?;
            program.read_function(id)
        };
        load().map_err(|fault| program.error(vec![*fault]))?;
        program.is_loaded = true;
        Ok(program)
    }

    fn check_alone(source: &'a Source) -> Result<Index, Error> {
        let mut program = Self::default();
        program.read(source)?;
        program.check(well_formed::check(&program.module, &program.cx, program.module.symbol_ids()))?;
        Ok(Index::of(&source.text, program.files[0].scope.starts.iter().copied()))
    }

    /// See [`crate::Compiled::imports`].
    pub fn take_imports(&mut self) -> Vec<String> {
        self.imports.take().unwrap_or_else(|| {
            let mut names: Vec<_> = self.files.iter().map(|file| file.source.name.clone()).collect();
            names.sort_unstable();
            names
        })
    }

    pub fn own_symbols(&self) -> impl Iterator<Item = SymbolId> + use<> {
        self.shader_symbols.clone().map(SymbolId)
    }

    fn file_at(&self, at: Position) -> usize {
        self.files.partition_point(|file| file.base <= at) - 1
    }

    /// The position at which a further file of this length starts.
    fn next_base(&self, length: usize) -> Fallible<Position> {
        let base = self.files.last().map_or(0, |last| last.base as usize + last.source.text.len() + 1);
        let end = Position::try_from(base.saturating_add(length));
        end.map(|_| base as Position).map_err(|_| fault!("the linked code is larger than the limit of 4 GiB"))
    }

    fn link(&mut self, libraries: &'a [Library]) -> Fallible {
        let selection = archive::select(&self.module, libraries)?;
        self.imports = Some(selection.imports);
        self.members = selection.members;
        if self.members.is_empty() {
            return Ok(());
        }
        let external: Vec<_> = self.own_symbols().filter(|&id| self.module[id].external).collect();
        let defined = external.iter().filter(|&&id| self.module[id].is_defined());
        self.own_definitions = defined.map(|&id| (self.module[id].name.clone(), id)).collect();
        for member in self.members.clone() {
            self.open(member)?;
        }
        for id in external {
            self.redirect(0, id)?;
        }
        self.read_mentions(0)
    }

    fn read(&mut self, source: &'a Source) -> Result<(), Error> {
        source::check_size(&source.name, source.text.len(), MAX_SOURCE_BYTES)?;
        let mut scope = Scope::new(&source.text, 0, None);
        let faults = scope.parse_file(&mut self.module, &mut self.cx);
        // Only debug info needs the index of a file that has been parsed whole.
        let starts = scope.starts.iter().copied().filter(|_| !self.module.debug_info.is_empty());
        self.files.push(File { source, base: 0, index: Cow::Owned(Index::of(&source.text, starts)), scope });
        let foreign = !faults.is_empty() && self.module.symbols.is_empty() && !source.text.contains("target triple");
        match OTHER_LANGUAGES.iter().find(|row| foreign && row.signs.iter().any(|sign| source.text.contains(sign))) {
            Some(Language { language, remedy, .. }) => {
                Err(Diagnostic::new(format!("{} is {language}, not LLVM IR", source.name)).help(*remedy).into())
            }
            None if foreign && source.text.contains('\0') => {
                let binary =
                    Diagnostic::new(format!("{} is not text, or is UTF-16 without a byte-order mark", source.name));
                Err(binary.help("save it as UTF-8").into())
            }
            None => self.check(faults),
        }
    }

    fn choose_platform(&mut self, options: &Options) -> Fallible {
        let overridden = options.target.as_ref().is_some_and(Target::is_triple);
        let declared = match self
            .module
            .triple
            .as_ref()
            .filter(|(triple, _)| !triple.is_empty())
            .map(|(triple, at)| (triple.parse(), triple, *at))
        {
            Some((Err(reason), triple, at)) if !overridden => {
                let fault = if triple.starts_with("spir") {
                    fault!("{reason}")
                } else {
                    fault!("this IR is for `{triple}`, not for a GPU through SPIR-V")
                };
                let remedy =
                    "generate it for `spirv-unknown-vulkan1.3-compute`, or for `spirv64` if it holds OpenCL kernels";
                return Err(fault.help(remedy).at(at));
            }
            declared => declared.and_then(|(target, ..)| target.ok()),
        };
        self.cx.platform = Platform::choose(options.target.as_ref(), declared.as_ref());
        let pointers = self.cx.platform.pointers;
        let written = self.module.data_layout.take().filter(|(text, _)| !text.is_empty());
        self.cx.types.data_layout = match &written {
            Some((text, at)) => DataLayout::parse(text).map_err(|fault| fault.at(*at))?,
            None => DataLayout::of(pointers)?,
        };
        let pointer_bits = self.cx.types.data_layout.pointer_bytes * 8;
        match (pointers, written) {
            (Pointers::Physical { bits: wanted }, Some((_, at))) if u64::from(wanted) != pointer_bits => {
                return Err(fault!(
                    "the data layout has {pointer_bits}-bit pointers, and the target {wanted}-bit ones"
                )
                .at(at));
            }
            (Pointers::Logical, Some((_, at))) if !matches!(pointer_bits, 32 | 64) => {
                return Err(fault!("pointers have 32 or 64 bits").at(at));
            }
            _ => {}
        }
        Ok(())
    }
}
