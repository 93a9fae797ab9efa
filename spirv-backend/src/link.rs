//! Reads a shader and the shared files that it needs into one module, as a linker reads an archive.
//!
//! Afterwards the platform and every layout are known, and a declaration that another file defines is an alias.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Fault, Position, fault};
use crate::ir::{Constant, Context, DataLayout, Definition, Module, SymbolId, Type};
use crate::limits::MAX_ERRORS;
use crate::target::{Platform, Pointers};
use crate::{Diagnostic, Error, Location, Options, Source, Target, parse, source, well_formed};

/// A file of shared code, whose definitions resolve the declarations of shaders.
#[derive(Clone, Debug)]
pub struct Library {
    source: Source,
    definitions: Vec<String>,
}

impl Library {
    /// Checks a file and lists what it defines.
    ///
    /// # Errors
    /// If it is not well-formed IR.
    pub fn new(source: Source) -> Result<Self, Error> {
        let mut program = Program::default();
        program.read(&source)?;
        program.check(well_formed::check(&program.module, &program.cx))?;
        let offered = program.module.symbols.iter().filter(|symbol| symbol.external && symbol.is_defined());
        let mut definitions: Vec<_> = offered.map(|symbol| symbol.name.clone()).collect();
        definitions.sort_unstable();
        Ok(Self { source, definitions })
    }

    /// The names that other files can use, sorted.
    pub fn definitions(&self) -> &[String] {
        &self.definitions
    }
}

/// Sure signs of text that is in another language, with the remedy for each.
const OTHER_LANGUAGES: [(&[&str], &str, &str); 4] = [
    (&["OpCapability", "OpMemoryModel"], "SPIR-V assembly", "assemble it with `spirv-as`"),
    (&["#version"], "GLSL", "compile it with glslang, which writes SPIR-V itself"),
    (&["numthreads(", "SV_", "cbuffer ", "StructuredBuffer<", "register("], "HLSL", LOWER_IT),
    (&["kernel void", "#include", "#define"], "C or OpenCL C", LOWER_IT),
];
const LOWER_IT: &str =
    "give it its own extension, and lower it with clang's `-emit-llvm`, by hand or as a front end in spirv.toml";

#[derive(Default)]
pub(crate) struct Program<'a> {
    pub module: Module,
    pub cx: Context,
    /// How many of the module's symbols are the shader's own.
    pub own_symbols: usize,
    /// The names that were looked up among the libraries.
    pub imports: Vec<String>,
    files: Vec<(Position, &'a Source)>,
}

impl<'a> Program<'a> {
    pub fn load(source: &'a Source, libraries: &'a [Library], options: &Options) -> Result<Self, Error> {
        let mut program = Self::default();
        program.read(source)?;
        if program.module.symbols.is_empty() {
            let empty = Diagnostic::new(format!("{} is empty: it defines no function", source.name));
            return Err(empty.help("write a shader in it, or delete it").into());
        }
        program.own_symbols = program.module.symbols.len();
        program.choose_platform(options).map_err(|fault| program.error(vec![*fault]))?;
        program.link(libraries)?;
        program.cx.types.lay_out().map_err(|fault| program.error(vec![*fault]))?;
        program.check(well_formed::check(&program.module, &program.cx))?;
        Ok(program)
    }

    fn read(&mut self, source: &'a Source) -> Result<(), Error> {
        source::check_size(&source.name, source.text.len())?;
        let base = self.files.last().map_or(0, |(base, last)| *base as usize + last.text.len() + 1);
        source::check_size("the linked code", base)?;
        self.files.push((base as Position, source));
        let symbols = self.module.symbols.len();
        let faults = parse::parse(&source.text, base as Position, &mut self.module, &mut self.cx);
        let foreign =
            !faults.is_empty() && self.module.symbols.len() == symbols && !source.text.contains("target triple");
        match OTHER_LANGUAGES.iter().find(|(signs, ..)| foreign && signs.iter().any(|sign| source.text.contains(sign)))
        {
            Some((_, language, remedy)) => {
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

    fn choose_platform(&mut self, options: &Options) -> Result<(), Box<Fault>> {
        let overridden = options.target.as_ref().is_some_and(Target::is_triple);
        let own = match self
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
            own => own.and_then(|(target, ..)| target.ok()),
        };
        self.cx.platform = Platform::choose(options.target.as_ref(), own.as_ref());
        let (pointers, written) =
            (self.cx.platform.pointers, self.module.data_layout.take().filter(|(text, _)| !text.is_empty()));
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
        let producer =
            self.module.named("llvm.ident").find_map(|items| items.first()?.text()?.split_once("clang version "));
        self.module.clang_version = producer.and_then(|(_, version)| version.split('.').next()?.parse().ok());
        Ok(())
    }

    fn link(&mut self, libraries: &'a [Library]) -> Result<(), Error> {
        let mut unread: Vec<_> = libraries.iter().collect();
        let mut wanted = 0;
        while let Some(symbol) = self.module.symbols.get(wanted) {
            wanted += 1;
            if symbol.is_defined() || symbol.name.starts_with("llvm.") {
                continue;
            }
            self.imports.push(symbol.name.clone());
            let offers = |library: &&Library| library.definitions.binary_search(&symbol.name).is_ok();
            if let [first, second, ..] = libraries.iter().filter(offers).collect::<Vec<_>>()[..] {
                let twice = fault!("both {} and {} define `@{}`", first.source.name, second.source.name, symbol.name);
                return self
                    .check(vec![*twice.help("keep one definition, or make the other `internal`").at(symbol.at)]);
            } else if let Some(index) = unread.iter().position(offers) {
                self.read(&unread.remove(index).source)?;
                self.check_layout()?;
            }
        }
        self.imports.sort_unstable();
        self.imports.dedup();
        if self.files.len() > 1 { self.join_symbols() } else { Ok(()) }
    }

    /// Offsets that one file computed must hold in the other.
    fn check_layout(&mut self) -> Result<(), Error> {
        match self.module.data_layout.take() {
            Some((text, at)) if DataLayout::parse(&text).ok().as_ref() != Some(&self.cx.types.data_layout) => {
                let fault = fault!("this data layout differs from that of {}", self.files[0].1.name);
                self.check(vec![*fault.help("generate both files with the same compiler and target").at(at)])
            }
            _ => Ok(()),
        }
    }

    /// Makes all external symbols of one name aliases of its strongest definition.
    fn join_symbols(&mut self) -> Result<(), Error> {
        let symbols = &self.module.symbols;
        let strength = |id: SymbolId| (symbols[id.index()].is_defined(), !symbols[id.index()].weak);
        let external: Vec<_> = self.module.symbol_ids().filter(|id| symbols[id.index()].external).collect();
        let (mut winners, mut faults) = (FxHashMap::default(), Vec::new());
        for &id in &external {
            let winner = winners.entry(symbols[id.index()].name.clone()).or_insert(id);
            if strength(id) > strength(*winner) {
                *winner = id;
            } else if *winner != id && strength(id) == (true, true) {
                faults.push(
                    *fault!("`@{}` is defined in two linked files", symbols[id.index()].name)
                        .at(symbols[id.index()].at),
                );
            }
        }
        for id in external {
            let symbol = &mut self.module.symbols[id.index()];
            if winners[&symbol.name] != id {
                symbol.definition =
                    Definition::Alias(self.cx.constants.intern(Type::PTR, Constant::Symbol(winners[&symbol.name])));
            }
        }
        self.check(faults)
    }

    pub fn check(&self, faults: Vec<Fault>) -> Result<(), Error> {
        if faults.is_empty() { Ok(()) } else { Err(self.error(faults)) }
    }

    /// Finds the lines of the first faults.
    pub fn error(&self, mut faults: Vec<Fault>) -> Error {
        faults.sort_by_key(|fault| fault.at);
        faults.dedup_by_key(|fault| fault.at);
        let diagnostic = |fault: Fault| {
            let Some(at) = fault.at else {
                return Diagnostic {
                    help: fault.help,
                    ..Diagnostic::new(format!("{}: {}", self.files[0].1.name, fault.message))
                };
            };
            let (base, source) = self.files[self.files.partition_point(|&(base, _)| base <= at) - 1];
            let start = (at - base) as usize;
            let end = start + source.text.get(start..).map_or(0, parse::token_length);
            Diagnostic {
                message: fault.message,
                help: fault.help,
                location: Some(Location::new(&source.name, &source.text, start..end)),
                origin: self.module.origin(&self.cx, at).map(|(file, line, column)| format!("{file}:{line}:{column}")),
            }
        };
        Error { diagnostics: faults.into_iter().take(MAX_ERRORS).map(diagnostic).collect() }
    }
}
