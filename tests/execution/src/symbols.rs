//! Test shaders of any stage, in the form that docs/symbols.md describes.
//!
//! They have the prelude and the shorthands of [`shader`](crate::shader), and these:
//!
//! | shorthand | meaning |
//! |---|---|
//! | `@g = variable Input Flat: i32` | a variable with these words. A default follows the type, as in `i32 = 4` |
//! | `%h = descriptor Binding=0: 7` | the handle of a resource of type 7 in set 0. A buffer's element follows, as in `25 of i32` |
//! | `%r = spirv float Name(i32 3, 8 %h)` | calls `__spirv_Name`. A number in place of a type is the code of a handle's |
//! | `%v = vector float %x, 1.0` | a vector of these lanes |
//! | `row %i` | chooses the row that `put` appends to, which is 0 at first |

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::shader::expand;

/// The code of a sampler.
pub const SAMPLER: u32 = 7;
/// The code of an acceleration structure.
pub const SCENE: u32 = 8;
/// The code of a storage buffer that is an array of run-time length.
pub const ARRAY_BUFFER: u32 = 9 | 1 << 4;
/// The code of a ray query.
pub const QUERY: u32 = 11;

/// The kinds of number, as codes have them.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Kind {
    Unsigned = 2,
    Signed = 3,
    Float = 4,
}

/// The code of an image with channels of 32 bits. `sampled` is 1, or 2 for storage and for subpass inputs.
pub const fn image(kind: Kind, dim: spirv::Dim, sampled: u32) -> u32 {
    6 | 2 << 4 | (kind as u32) << 8 | (dim as u32) << 12 | sampled << 19
}

/// The code of a cooperative matrix of 8 by 8.
pub const fn matrix(kind: Kind, bytes: u32, usage: spirv::CooperativeMatrixUse) -> u32 {
    12 | bytes.ilog2() << 4 | (usage as u32) << 6 | (kind as u32) << 8 | 8 << 12 | 8 << 22
}

/// A module with the entry point `main`. `header` is its execution model, and then its modes.
pub fn entry(header: &str, globals: &str, body: &str) -> String {
    let mut module = Module::default();
    let globals = module.expand(globals);
    let body = module.expand(body);
    let text = format!(
        r#"target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
        {prelude}
        @row.index = internal global i32 0
        define internal i32 @row() {{
          %row = load i32, ptr @row.index
          ret i32 %row
        }}
        declare ptr @spirv.descriptors(ptr)
        declare ptr @spirv.contents(i32)
        {declarations}
        {globals}
        define void @"spirv.entry {header} path=test::main"() convergent {{
        entry:
          {body}
          ret void
        }}"#,
        prelude = include_str!("prelude.ll"),
        declarations = module.declarations.iter().map(String::as_str).collect::<String>(),
    );
    module.rename(&expand(&text))
}

#[derive(Default)]
struct Module {
    /// The short name of each variable, and its symbol.
    variables: Vec<(String, String)>,
    /// Of descriptors, and of the functions that are called.
    declarations: BTreeSet<String>,
    temporaries: usize,
}

impl Module {
    fn expand(&mut self, text: &str) -> String {
        let mut ir = String::new();
        for line in text.lines().map(str::trim) {
            let (result, value) = line.split_once(" = ").unwrap_or(("", line));
            let last = match value.split_once(' ').unwrap_or_default() {
                ("variable", rest) => self.variable(result, rest),
                ("descriptor", rest) => self.descriptor(&mut ir, result, rest),
                ("spirv", rest) => self.call(&mut ir, rest),
                ("vector", rest) => self.vector(&mut ir, rest),
                ("row", index) => format!("store i32 {index}, ptr @row.index"),
                _ => value.to_owned(),
            };
            _ = writeln!(ir, "{result}{}{last}", if result.is_empty() { "" } else { " = " });
        }
        ir
    }

    /// Appends an instruction, and returns its result.
    fn push(&mut self, ir: &mut String, instruction: &str) -> String {
        self.temporaries += 1;
        _ = writeln!(ir, "%temporary.{} = {instruction}", self.temporaries);
        format!("%temporary.{}", self.temporaries)
    }

    fn variable(&mut self, global: &str, rest: &str) -> String {
        let (words, ty) = rest.split_once(": ").unwrap();
        let (ty, default) = ty.split_once(" = ").unwrap_or((ty, "undef"));
        let name = global.trim_start_matches('@');
        let symbol = format!("\"spirv.variable {words} of=test::main order={} name={name}\"", self.variables.len());
        self.variables.push((name.to_owned(), symbol));
        format!("global {ty} {default}")
    }

    fn descriptor(&mut self, ir: &mut String, handle: &str, rest: &str) -> String {
        let (words, code) = rest.split_once(": ").unwrap();
        let (code, element) = code.split_once(" of ").unwrap_or((code, "i8"));
        let name = handle.trim_start_matches('%');
        let symbol = format!("@\"spirv.variable Descriptor DescriptorSet=0 {words} of=test::main name={name}\"");
        let contents = format!("[0 x {element}]");
        let value = format!("{{ i32 {code}, i32 1, {contents} zeroinitializer }}");
        self.declarations.insert(format!("{symbol} = constant {{ i32, i32, {contents} }} {value}\n"));
        format!("load i32, ptr {}", self.push(ir, &format!("call ptr @spirv.descriptors(ptr {symbol})")))
    }

    fn call(&mut self, ir: &mut String, rest: &str) -> String {
        let (ty, rest) = split_type(rest);
        let (name, operands) = rest.strip_suffix(')').unwrap().split_once('(').unwrap();
        let operand = |text: &str| {
            let (ty, value) = split_type(text);
            format!(", i32 {}, {} {value}", code(ty), in_memory(ty))
        };
        let operands: String = items(operands).into_iter().map(operand).collect();
        let room = if ty == "void" { "null".to_owned() } else { self.push(ir, &format!("alloca {}", in_memory(ty))) };
        let callee = format!("@\"spirv.call __spirv_{name}\"");
        self.declarations.insert(format!("declare void {callee}(i32, ptr, ...)\n"));
        let call = format!("call void (i32, ptr, ...) {callee}(i32 {}, ptr {room}{operands})", code(ty));
        if ty == "void" {
            return call;
        }
        _ = writeln!(ir, "{call}");
        let load = format!("load {}, ptr {room}", in_memory(ty));
        if ty == "i1" { format!("trunc i8 {} to i1", self.push(ir, &load)) } else { load }
    }

    fn vector(&mut self, ir: &mut String, rest: &str) -> String {
        let (scalar, lanes) = split_type(rest);
        let lanes = items(lanes);
        let ty = format!("<{} x {scalar}>", lanes.len());
        let mut whole = "poison".to_owned();
        for (index, lane) in lanes.iter().enumerate() {
            whole = self.push(ir, &format!("insertelement {ty} {whole}, {scalar} {lane}, i32 {index}"));
        }
        format!("bitcast {ty} {whole} to {ty}")
    }

    fn rename(&self, text: &str) -> String {
        let renamed = text.split('@').enumerate().map(|(index, piece)| {
            let end = piece.find(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c)).unwrap_or(piece.len());
            match self.variables.iter().find(|(name, _)| index > 0 && *name == piece[..end]) {
                Some((_, symbol)) => format!("{symbol}{}", &piece[end..]),
                None => piece.to_owned(),
            }
        });
        renamed.collect::<Vec<_>>().join("@")
    }
}

fn split_type(text: &str) -> (&str, &str) {
    let end = if text.starts_with('<') { text.find('>').unwrap() + 1 } else { text.find(' ').unwrap() };
    (&text[..end], &text[end + 1..])
}

/// Splits at the commas that are outside all brackets.
fn items(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from("<([{".contains(c)) - i32::from(">)]}".contains(c));
        c == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|item| !item.is_empty()).collect()
}

fn code(ty: &str) -> u32 {
    if let Some((lanes, scalar)) = ty.trim_matches(['<', '>']).split_once(" x ") {
        return code(scalar) | (lanes.parse::<u32>().unwrap() - 1) << 6;
    }
    let known = [("void", 0), ("i1", 1), ("i8", 2), ("i32", 34), ("i64", 50), ("half", 20), ("float", 36), ("ptr", 5)];
    known.iter().find(|(name, _)| *name == ty).map_or_else(|| ty.parse().unwrap(), |(_, code)| *code)
}

fn in_memory(ty: &str) -> &str {
    match ty {
        "i1" => "i8",
        _ if ty.parse::<u32>().is_ok() => "i32",
        _ => ty,
    }
}
