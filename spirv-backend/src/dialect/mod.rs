//! What attributes, metadata and names mean. Each way of saying it is a [`Dialect`], in a file of its own.
//!
//! Afterwards entry points and globals are typed descriptions, and no later pass reads how they were spelt.

mod debug_types;
mod hlsl;
mod llvm;
mod opencl;
mod symbols;

pub use debug_types::name_members;
pub use symbols::{entry_path, value_type};

pub use llvm::readable;

use rustc_hash::FxHashMap;
use spirv::{BuiltIn, ExecutionMode};

use crate::diagnostic::{Fallible, fault};
use crate::ir::{Context, Definition, EntryPoint, Global, Role, RootId, SymbolId, Type, Unit, Value};
use crate::limits::MAX_NAME_BYTES;
use crate::link::Program;
use crate::reflection::Stage;
use crate::{Options, Target, stages};

/// What a global stands for.
#[derive(Clone)]
pub enum Object {
    Root(RootId),
    /// A built-in input, which the program reads as a `declared`.
    BuiltIn {
        builtin: BuiltIn,
        declared: Type,
    },
    /// An input of words, which the program reads as booleans.
    Booleans {
        input: RootId,
        declared: Type,
    },
    /// A `declared` that holds these specialisation constants, each of `bytes`.
    Constants {
        values: Vec<Value>,
        bytes: u32,
        declared: Type,
    },
    /// A constant that a kernel reaches through a private pointer, and so must copy.
    Copied(RootId),
}

#[derive(Default)]
pub struct Declarations {
    /// The entry points and exports, without their code.
    pub units: Vec<Unit>,
    /// The functions that run first, in order.
    pub constructors: Vec<SymbolId>,
    /// A global that cannot be compiled is an error only if it is used.
    pub objects: FxHashMap<SymbolId, Fallible<Object>>,
    /// The constant buffer whose handle each global holds.
    pub constant_buffers: FxHashMap<SymbolId, RootId>,
    /// How many of the module's symbols have been looked at.
    seen: usize,
}

struct Reader<'r> {
    program: &'r Program<'r>,
    cx: &'r mut Context,
    found: &'r mut Declarations,
}

/// Each function yields `None` for what its dialect has nothing to say of.
struct Dialect {
    /// Reads what holds for the whole module.
    module: fn(&mut Reader) -> Fallible,
    global: fn(&mut Reader, SymbolId, &Global) -> Fallible<Option<Object>>,
    /// May also describe the unit's parameters.
    entry_point: fn(&mut Reader, &mut Unit) -> Fallible<Option<EntryPoint>>,
}

/// The first that knows a symbol decides. LLVM's own knows every global.
const DIALECTS: [Dialect; 4] = [symbols::DIALECT, hlsl::DIALECT, opencl::DIALECT, llvm::DIALECT];

impl Declarations {
    pub fn read(program: &mut Program, options: &Options) -> Fallible<Self> {
        let mut found = Self::default();
        found.with_reader(program, |reader| {
            // Under a triple that the caller gives, a file without entry points is a library, as it is to llc.
            let as_llc = options.target.as_ref().is_some_and(Target::is_triple);
            reader.cx.platform.linkage |= as_llc && !reader.own_functions().any(|id| reader.is_shader(id));
            DIALECTS.iter().try_for_each(|dialect| (dialect.module)(reader))?;
            reader.globals();
            reader.functions(options, as_llc)
        })?;
        Ok(found)
    }

    /// Reads the globals that have been parsed since.
    pub fn catch_up(&mut self, program: &mut Program) {
        self.with_reader(program, |reader| reader.globals());
    }

    fn with_reader<T>(&mut self, program: &mut Program, read: impl FnOnce(&mut Reader) -> T) -> T {
        let mut cx = std::mem::take(&mut program.cx);
        let outcome = read(&mut Reader { program, cx: &mut cx, found: self });
        program.cx = cx;
        outcome
    }
}

impl<'r> Reader<'r> {
    fn own_functions(&self) -> impl Iterator<Item = SymbolId> + use<'r> {
        let program = self.program;
        program.own_symbols().filter(|&id| program.module[id].body().is_some())
    }

    fn is_shader(&self, id: SymbolId) -> bool {
        let symbol = &self.program.module[id];
        hlsl::stage_name(symbol).is_some() || entry_path(&symbol.name).is_some()
    }

    fn globals(&mut self) {
        let module = &self.program.module;
        for id in module.symbol_ids().skip(self.found.seen) {
            let Definition::Global(global) = &module[id].definition else { continue };
            if self.found.objects.contains_key(&id) {
                continue;
            }
            let object = DIALECTS.iter().find_map(|dialect| (dialect.global)(self, id, global).transpose());
            self.found.objects.extend(object.map(|object| (id, object.map_err(|fault| fault.at(module[id].at)))));
        }
        self.found.seen = module.symbols.len();
    }

    fn functions(&mut self, options: &Options, as_llc: bool) -> Fallible {
        let module = &self.program.module;
        let mut units = Vec::new();
        for id in self.own_functions() {
            let mut unit = Unit::of(module, id, Role::Internal);
            if let Some(entry) = self.entry_point(&mut unit, options).map_err(|fault| fault.at(unit.at))? {
                unit.role = Role::Entry(entry);
            } else if self.cx.platform.linkage && module[id].external && !module[id].hidden {
                unit.role = Role::Export;
            }
            units.push(unit);
        }
        // What passes for a handle within a kernel cannot pass to or from another module.
        let kernels_alone = self.cx.platform.is_opencl() && !self.cx.platform.keeps_calls;
        if kernels_alone && units.iter().any(|unit| unit.entry_point().is_some()) {
            units.retain(|unit| unit.entry_point().is_some());
        } else if !as_llc || units.iter().any(|unit| !matches!(unit.role, Role::Internal)) {
            units.retain(|unit| !matches!(unit.role, Role::Internal));
        }
        if units.is_empty() && !as_llc {
            return Err(fault!("there is no entry point").help(advice(self.cx)));
        }
        units.sort_by_key(|unit| unit.at);
        self.found.units = units;
        Ok(())
    }

    fn entry_point(&mut self, unit: &mut Unit, options: &Options) -> Fallible<Option<EntryPoint>> {
        let entry = DIALECTS.iter().find_map(|dialect| (dialect.entry_point)(self, unit).transpose());
        let Some(mut entry) = entry.transpose()? else { return Ok(None) };
        let is_kernel = entry.stage == Stage::Kernel;
        if is_kernel && !self.cx.platform.is_opencl() {
            return Err(fault!("this is an OpenCL kernel, and the target is Vulkan").help("use the triple `spirv64`"));
        } else if !is_kernel && self.cx.platform.is_opencl() {
            return Err(fault!("this is a Vulkan shader, and the target is OpenCL").help("use a `vulkan` triple"));
        } else if entry.name.contains('\0') || entry.name.len() > MAX_NAME_BYTES {
            return Err(fault!("an entry point's name holds no NUL, and at most {MAX_NAME_BYTES} bytes"));
        } else if !unit.result.is_void() || !is_kernel && !unit.parameters.is_empty() {
            let fault = fault!("an entry point returns `void`, and a shader's takes no parameters");
            return Err(fault.help("pass data through resources, or through globals in address spaces 7 and 8"));
        }
        llvm::add_execution_modes(self, unit.symbol, &mut entry)?;
        if options.maximal_reconvergence && !is_kernel {
            entry.add_mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
        if !entry.modes.is_empty() {
            self.cx.unchecked.insert(unit.at);
        }
        stages::modes::complete(&mut entry)?;
        unit.name.clone_from(&entry.name);
        Ok(Some(entry))
    }
}

fn advice(cx: &Context) -> &'static str {
    if cx.platform.linkage {
        "define a function that is neither `internal` nor `hidden`"
    } else {
        "give a function the attributes \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"64,1,1\", \
         or list this file under `link` in spirv.toml if it is shared code"
    }
}

/// Three numbers, or else a size that is refused.
fn workgroup_size(numbers: &[u32]) -> [u32; 3] {
    numbers.try_into().unwrap_or_default()
}
