//! Builds a folder's modules into a static library, for C and C++ in the same cargo build.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use spirv_backend::{Diagnostic, Error};

use super::{Code, c, emit};
use crate::engine::{Built, Engine};
use crate::names::c_name;
use crate::{advise, cannot};

/// Writes `<name>.h` beside `output`, and has cargo link `lib<name>.a`.
pub(crate) fn build(engine: &Engine, name: &str, shaders: &[Built], output: &Path) -> Result<(), Error> {
    if c_name(name) != name {
        return Err(advise(format!("{name:?} cannot name a C library"), &format!("call it `{}`", c_name(name))));
    }
    let (mut header, mut source, mut table) = (c::preamble(), Code::default(), Code::default());
    emit!(header, "#ifdef __cplusplus\nextern \"C\" {{\n#endif\n");
    emit!(source, "#include \"../{name}.h\"\n");
    let mut owners = HashMap::new();
    for Built { shader, .. } in shaders {
        if let Some(first) = owners.insert(c::symbol(&format!("{name}/{}", shader.name)), &shader.source) {
            return Err(advise(format!("`{first}` and `{}` have one name in C", shader.source), "rename one"));
        }
    }
    for built in shaders {
        let symbol = c::symbol(&format!("{name}/{}", built.shader.name));
        let path = output.join(&built.module().path);
        let bytes = fs::read(&path).map_err(|error| cannot("read", &path, error))?;
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        emit!(header, "extern const uint32_t {symbol}[{}];", words.len());
        c::define(&mut source, "", &symbol, &words);
        emit!(table, "    {{\"{}\", {symbol}, sizeof {symbol}}},", escape(&built.shader.name));
    }
    let all = format!("const struct {name}_shader {name}_all[{}]", shaders.len());
    emit!(header, "\n/* `size` is in bytes, as VkShaderModuleCreateInfo wants it. */");
    emit!(header, "struct {name}_shader {{ const char *name; const uint32_t *code; size_t size; }};");
    emit!(header, "extern {all};\n\n#ifdef __cplusplus\n}}\n#endif");
    emit!(source, "{all} = {{\n{}}};", table.text);

    let source_file = output.join(format!("{name}.c"));
    engine.write(&output.with_file_name(format!("{name}.h")), header.text.as_bytes())?;
    engine.write(&source_file, source.text.as_bytes())?;
    // The code that uses the library is compiled later, and so comes after it on the linker's command line.
    let built =
        cc::Build::new().file(source_file).out_dir(output).link_lib_modifier("+whole-archive").try_compile(name);
    built.map_err(|error| Diagnostic::new(format!("cannot build the C library `{name}`: {error}")).into())
}

/// The inside of a string literal. Octal escapes have a fixed length, and leave no trigraph.
fn escape(text: &str) -> String {
    let spell = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'/' | b'_' | b'-' | b'.' | b' ' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    text.bytes().map(spell).collect()
}
