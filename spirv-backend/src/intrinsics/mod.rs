//! What intrinsics and built-in functions mean, as tables from names to expansions.
//!
//! An expansion works on the program's own types, whatever their width or length. Splitting makes those legal later.

mod bits;
mod builtins;
mod float;
mod geometry;
mod hlsl;
mod image;
mod instructions;
mod integer;
mod memory;
mod opencl;
mod raw;
mod resource;
mod runtime;
mod signature;
mod vector;
mod wave;

pub use builtins::{builtin_by_name, builtin_type};
pub use instructions::instruction;
pub use memory::atomic_update;

use spirv::{BuiltIn, GlslStd450Op, Op as S};

use crate::diagnostic::{Fallible, Fault, closest, fault};
use crate::ir::{Builder, Exit, Module, Op, Type, Value};
use crate::target::Platform;

/// One call to be expanded. It fits its row's signature.
pub struct Call<'a> {
    module: &'a Module,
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

/// A name, a [signature](signature) and an expansion.
type Row = (&'static str, &'static str, How);

/// Each table, with the prefix that its names leave out.
const TABLES: [(&str, &[Row]); 11] = [
    ("llvm.spv.resource.", resource::TABLE),
    ("llvm.spv.resource.", image::TABLE),
    ("llvm.spv.", builtins::TABLE),
    ("llvm.spv.", wave::TABLE),
    ("llvm.spv.", geometry::TABLE),
    ("llvm.spv.", hlsl::TABLE),
    ("llvm.", memory::TABLE),
    ("llvm.", float::TABLE),
    ("llvm.", integer::TABLE),
    ("llvm.", bits::TABLE),
    ("llvm.", vector::TABLE),
];

#[derive(Clone, Copy)]
pub struct Intrinsic {
    signature: &'static str,
    how: How,
}

impl From<&Row> for Intrinsic {
    fn from(&(_, signature, how): &Row) -> Self {
        Self { signature, how }
    }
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
            _ if name.starts_with("__spirv_") => raw::find(name).or(Some(raw::UNKNOWN)),
            _ if platform.is_opencl() => opencl::find(name),
            _ => row(runtime::TABLE, name),
        };
    }
    let stem = stem(name);
    TABLES.iter().find_map(|(prefix, rows)| row(rows, stem.strip_prefix(prefix)?))
}

fn row(rows: &[Row], name: &str) -> Option<Intrinsic> {
    rows.iter().find(|row| row.0 == name).map(Intrinsic::from)
}

pub fn unknown(name: &str) -> Box<Fault> {
    let names: Vec<_> =
        TABLES.iter().flat_map(|(prefix, rows)| rows.iter().map(move |row| format!("{prefix}{}", row.0))).collect();
    let help = match closest(stem(name), names.iter().map(String::as_str)) {
        Some(similar) => format!("did you mean `{similar}`?"),
        None => "docs/ir.md lists the intrinsics that are supported".into(),
    };
    fault!("unknown intrinsic `{name}`").help(help)
}

/// Ends the invocation, and carries on in a block that nothing reaches.
pub fn stop(b: &mut Builder, ty: Type) -> Value {
    b.end(Exit::default());
    b.block = b.f.add_block();
    b.undef(ty)
}

impl Intrinsic {
    pub fn expand(
        self,
        b: &mut Builder,
        module: &Module,
        symbol: &str,
        ty: Type,
        arguments: &[Value],
        token: Value,
    ) -> Fallible<Value> {
        let (name, mangled) = opencl::demangle(symbol);
        let (block, start) = (b.block, b.f[b.block].insts.len());
        let result = self.apply(b, &Call { module, name, mangled, ty, arguments })?;
        if b.ty(result) != ty && !ty.is_void() {
            return Err(fault!(
                "`{name}` yields `{}` here, not `{}`",
                b.cx.types.show(b.ty(result)),
                b.cx.types.show(ty)
            ));
        } else if !b.cx.platform.allows_any_flow
            && b.f[block].insts[start..].iter().any(|&value| b.f[value].op.is_convergent())
        {
            b.push(Op::Converge, Type::VOID, &[token]);
        }
        Ok(result)
    }

    fn apply(self, b: &mut Builder, call: &Call) -> Fallible<Value> {
        signature::check(b, self.signature, call)?;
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

impl Call<'_> {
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
            for (name, ..) in rows {
                for suffix in ["", ".v4f32.p11", ".tspirv.VulkanBuffer_a0s_struct.Ss_12_0t.i32"] {
                    assert_eq!(stem(&format!("{prefix}{name}{suffix}")), format!("{prefix}{name}"));
                }
            }
        }
    }
}
