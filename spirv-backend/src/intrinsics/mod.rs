//! What intrinsics and built-in functions mean, as tables from names to expansions.
//!
//! An expansion works on the program's own types, whatever their width or length. Splitting makes those legal later.

mod bits;
mod builtins;
mod casts;
mod fixed_point;
mod float;
mod geometry;
mod hlsl;
mod image;
mod instructions;
mod integer;
mod libm;
mod memory;
mod opencl;
mod raw;
mod resource;
mod runtime;
mod signature;
mod symbols;
mod vector;
mod wave;

pub use float::is_nan;
pub use instructions::instruction;
pub use memory::atomic_update;
pub use opencl::opaque_type;
pub use runtime::{is_allocation, is_unreachable_hint};

use spirv::{BuiltIn, GlslStd450Op, Op as S};

use crate::diagnostic::{Fallible, Fault, closest, fault};
use crate::ir::{Access, Action, Builder, Exit, Module, Op, SymbolId, Transfer, Type, Value};
use crate::target::Platform;
use signature::{Pattern, Signature, signature};

/// One call to be expanded. It fits its row's signature.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    module: &'a Module,
    callee: SymbolId,
    /// The logarithm of the alignment that all its pointers have.
    align_log2: u8,
    /// The callee's name, demangled.
    name: &'a str,
    mangled: opencl::Mangled,
    ty: Type,
    arguments: &'a [Value],
}

impl std::ops::Index<usize> for Call<'_> {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.arguments[index]
    }
}

#[derive(Clone, Copy)]
enum How {
    /// This instruction on the arguments.
    Spirv(S),
    /// This function of the platform's maths library.
    Maths(GlslStd450Op),
    /// A built-in input, or the component of one that the argument picks.
    Input(BuiltIn),
    /// The first argument.
    Identity,
    Nothing,
    With(fn(&mut Builder, &Call) -> Fallible<Value>),
}

struct Row {
    name: &'static str,
    intrinsic: Intrinsic,
}

const fn row(name: &'static str, parameters: &'static [Pattern], result: Pattern, how: How) -> Row {
    Row { name, intrinsic: Intrinsic { signature: signature(parameters, result), how } }
}

/// Each table, with the prefix that its names leave out.
const TABLES: [(&str, &[Row]); 13] = [
    ("llvm.spv.resource.", resource::TABLE),
    ("llvm.spv.resource.", image::TABLE),
    ("llvm.spv.", builtins::TABLE),
    ("llvm.spv.", wave::TABLE),
    ("llvm.spv.", geometry::TABLE),
    ("llvm.spv.", hlsl::TABLE),
    ("llvm.", memory::TABLE),
    ("llvm.", float::TABLE),
    ("llvm.", integer::TABLE),
    ("llvm.", casts::TABLE),
    ("llvm.", fixed_point::TABLE),
    ("llvm.", bits::TABLE),
    ("llvm.", vector::TABLE),
];

#[derive(Clone, Copy)]
pub struct Intrinsic {
    signature: Signature,
    how: How,
}

/// The name without the types that overloading appends. LLVM's own tests spell those freely.
fn stem(name: &str) -> &str {
    let is_type = |word: &str| {
        let numbered =
            word.trim_start_matches(['i', 'f', 'v', 'p', 'a', 'b', 'n', 'x']).starts_with(|c: char| c.is_ascii_digit());
        numbered && !word.ends_with("packed") && word != "fp16"
            || word.starts_with("s_")
            || word.starts_with("sl_")
            || ["tspirv", "half", "float", "double", "int", "bool"].contains(&word)
    };
    let first_type =
        name.match_indices('.').find(|&(dot, _)| is_type(name[dot + 1..].split('.').next().unwrap_or_default()));
    first_type.map_or(name, |(dot, _)| &name[..dot])
}

pub fn find(name: &str, platform: Platform) -> Option<Intrinsic> {
    if !name.starts_with("llvm.") {
        let name = opencl::demangle(name).0;
        return match name {
            _ if name.starts_with("__spirv_") => raw::find(name, platform).or(Some(raw::UNKNOWN)),
            _ if platform.is_opencl() => opencl::find(name),
            _ if name.starts_with("spirv.") => symbols::find(name),
            // A library imports the functions that it does not define.
            _ => look_up(runtime::TABLE, name).or_else(|| libm::find(name).filter(|_| !platform.linkage)),
        };
    }
    let stem = stem(name);
    TABLES.iter().find_map(|(prefix, rows)| look_up(rows, stem.strip_prefix(prefix)?))
}

fn look_up(rows: &[Row], name: &str) -> Option<Intrinsic> {
    rows.iter().find(|row| row.name == name).map(|row| row.intrinsic)
}

pub fn unknown(name: &str) -> Box<Fault> {
    let names: Vec<_> =
        TABLES.iter().flat_map(|(prefix, rows)| rows.iter().map(move |row| format!("{prefix}{}", row.name))).collect();
    let help = match closest(stem(name), names.iter().map(String::as_str)) {
        Some(similar) => format!("did you mean `{similar}`?"),
        None => "docs/ir.md lists the intrinsics that are supported".into(),
    };
    fault!("unknown intrinsic `{name}`").help(help)
}

/// Ends the invocation, and carries on in a block that nothing reaches.
pub fn trap(b: &mut Builder, ty: Type) -> Value {
    b.leave(Exit::last(Transfer::Trap));
    b.undef(ty)
}

impl Intrinsic {
    pub fn expand(self, b: &mut Builder, mut call: Call, token: Value) -> Fallible<Value> {
        let block = b.block;
        let start = b.f[block].insts.len();
        let symbol = &call.module[call.callee];
        let unwrapped = b.cx.platform.is_opencl().then(|| opencl::unwrap_arguments(b, &symbol.name, call.arguments));
        let mut arguments = unwrapped.as_deref().unwrap_or(call.arguments);
        let returned = symbol.procedure().and_then(|procedure| procedure.parameters.first()?.attributes.sret);
        let room = returned.and_then(|_| arguments.split_off_first().copied()).filter(|&room| b.ty(room).is_pointer());
        call.ty = returned.unwrap_or(call.ty);
        let mut result = self.evaluate(b, &Call { arguments, ..call })?;
        if let Some(room) = room {
            result =
                b.push(Op::Access(Access::new(Action::Store, b.cx.types.align(call.ty))), Type::VOID, &[room, result]);
        }
        if !b.cx.platform.allows_any_flow
            && b.f[block].insts[start..].iter().any(|&value| b.f[value].op.is_convergent())
        {
            b.push(Op::Converge, Type::VOID, &[token]);
        }
        Ok(result)
    }

    fn evaluate(self, b: &mut Builder, call: &Call) -> Fallible<Value> {
        // These mean what SPIR-V's instructions do, and one that yields no float cannot carry LLVM's flags.
        if call.name.starts_with("llvm.spv.") || call.name.starts_with("__spirv_") || call.name.starts_with("spirv.") {
            b.fast_math.is_strict = false;
        }
        let result = self.apply(b, call)?;
        if b.ty(result) != call.ty && !call.ty.is_void() {
            let [found, wanted] = [b.ty(result), call.ty].map(|ty| b.cx.types.show(ty));
            return Err(fault!("`{}` yields `{found}` here, not `{wanted}`", call.name));
        }
        Ok(result)
    }

    fn apply(self, b: &mut Builder, call: &Call) -> Fallible<Value> {
        self.signature.check(b, call)?;
        match self.how {
            How::Spirv(opcode) => Ok(b.spirv(opcode, call.ty, call.arguments)),
            How::Maths(function) => float::maths(b, function, call.ty, call.arguments),
            How::Input(builtin) => builtins::read(b, builtin, call),
            How::Identity => Ok(call[0]),
            How::Nothing => Ok(b.undef(call.ty)),
            How::With(expand) => expand(b, call),
        }
    }
}

impl<'a> Call<'a> {
    pub fn new(module: &'a Module, callee: SymbolId, ty: Type, arguments: &'a [Value], align_log2: u8) -> Self {
        let (name, mangled) = opencl::demangle(&module[callee].name);
        Self { module, callee, align_log2: align_log2.min(7), name, mangled, ty, arguments }
    }

    /// An argument that must be a constant.
    fn constant(&self, b: &Builder, index: usize) -> Fallible<u64> {
        b.number(self[index]).ok_or_else(|| fault!("argument {} of `{}` must be a constant", index + 1, self.name))
    }
}

/// The result of an intrinsic that yields two values.
fn pair(b: &mut Builder, first: Value, second: Value) -> Value {
    let ty = b.cx.types.record(vec![b.ty(first), b.ty(second)]);
    b.construct(ty, &[first, second])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_in_the_tables_is_found_with_and_without_types() {
        for (prefix, rows) in TABLES {
            for Row { name, .. } in rows {
                for suffix in ["", ".v4f32.p11", ".tspirv.VulkanBuffer_a0s_struct.Ss_12_0t.i32"] {
                    assert_eq!(stem(&format!("{prefix}{name}{suffix}")), format!("{prefix}{name}"));
                }
            }
        }
    }
}
