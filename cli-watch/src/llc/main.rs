//! Compiles one file of LLVM IR to SPIR-V, with the flags of LLVM's `llc`, or validates anyone's module.

mod arguments;
mod json;
mod outputs;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use arguments::{Arguments, FileType, Mode};
use spirv_backend::validate::{self, Environment};
use spirv_backend::{Diagnostic, Error, Library, Source};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let colour = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
            let _ = writeln!(anstream::stderr(), "{}", error.render(colour).trim_end());
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Error> {
    let arguments = Arguments::parse(std::env::args_os().skip(1))
        .map_err(|message| Diagnostic::new(message).help("`spirv-llc --help` lists the options"))?;
    let print = |text: String| outputs::write_all(&[(Path::new("-"), text.into())], &[]);
    match arguments.mode {
        Mode::Compile => compile(&arguments),
        Mode::Verify => verify(&arguments),
        Mode::Help => print(arguments::help()),
        Mode::Version => print(format!("spirv-llc {}\n", env!("CARGO_PKG_VERSION"))),
    }
}

fn compile(arguments: &Arguments) -> Result<(), Error> {
    let source = |path: &Path| Source::decode(display_name(path), &read(path)?);
    let input = source(&arguments.input)?;
    let libraries: Vec<_> = arguments.link.iter().map(|path| Library::new(source(path)?)).collect::<Result<_, _>>()?;
    let compiled = spirv_backend::compile_observing(&input, &libraries, &arguments.options, &mut |pass, listing| {
        if arguments.printed.contains(&pass) {
            let _ = io::stderr().write_all(format!("; after {pass}\n{listing}\n").as_bytes());
        }
    })?;
    if let Some(program) = &arguments.spirv_val {
        let requirements = Some(&compiled.reflection.requirements);
        spirv_build::spirv_val(program, &input.name, &compiled.words, compiled.environment, requirements)?;
    }

    let output = arguments.output();
    let mut files: Vec<(&Path, Vec<u8>)> = Vec::new();
    if let Some(path) = &arguments.reflection {
        files.push((path, format!("{:#}\n", json::reflection(&compiled.reflection)).into()));
    }
    if let Some(path) = &arguments.header {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_end_matches(".h").trim_end_matches(".spv");
        let header = spirv_build::standalone_header(arguments.symbol.as_deref().unwrap_or(name), &compiled.words);
        files.push((path, header.into()));
    }
    let mut inputs: Vec<&Path> = [&arguments.input].into_iter().chain(&arguments.link).map(Path::new).collect();
    inputs.retain(|path| *path != Path::new("-"));
    if let Some(path) = &arguments.depfile {
        files.push((path, spirv_build::depfile::format(&output, &inputs)?.into()));
    }
    // The module comes last: once a build system sees it, the rest is there.
    match arguments.file_type {
        FileType::Object => files.push((&output, spirv_build::module_bytes(&compiled.words))),
        FileType::Assembly => {
            let text =
                validate::disassemble(&compiled.words).map_err(|invalid| Diagnostic::new(invalid.to_string()))?;
            files.push((&output, format!("{}\n", text.trim_end()).into()));
        }
        FileType::Null => {}
    }
    outputs::write_all(&files, &inputs)
}

fn verify(arguments: &Arguments) -> Result<(), Error> {
    let name = display_name(&arguments.input);
    let rejected = |why: String| Diagnostic::new(format!("`{name}` is not valid SPIR-V: {why}"));
    let words = validate::words_from_bytes(&read(&arguments.input)?).map_err(|why| rejected(why.to_string()))?;
    let environment = arguments.environment.unwrap_or_else(|| Environment::infer(&words));
    validate::validate(&words, environment).map_err(|why| rejected(why.to_string()))?;
    arguments.spirv_val.iter().try_for_each(|program| spirv_build::spirv_val(program, &name, &words, environment, None))
}

fn display_name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() }
}

fn cannot(verb: &str, path: &Path, cause: io::Error) -> Error {
    Diagnostic::new(format!("cannot {verb} `{}`: {cause}", path.display())).into()
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let limit = spirv_backend::MAX_SOURCE_BYTES;
    let read = || {
        let input: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let size = fs::metadata(path).map_or(0, |metadata| metadata.len().min(limit as u64));
        let mut bytes = Vec::with_capacity(size as usize + 1);
        if input.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
        }
        Ok(bytes)
    };
    read().map_err(|error| cannot("read", path, error))
}
