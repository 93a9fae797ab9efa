//! The compiler, and the outside programs that check it.

use std::fs;
use std::io::Write;
use std::ops::ControlFlow;
use std::process::{Command, Output, Stdio};

use spirv_backend::validate::{Environment, disassemble, validate};
use spirv_backend::{Compiled, Options, Source};
use spirv_build::engine::Engine;

/// Runs a program with the given bytes as its input.
pub fn pipe(program: &str, arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{program}: {error}; scripts/test installs it"));
    // These programs read all their input before they write.
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

/// The output of a program that must succeed.
pub fn filter(program: &str, arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let output = pipe(program, arguments, input);
    assert!(output.status.success(), "{program} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Assembles SPIR-V text, keeping its numeric ids.
pub fn assemble(text: &str, environment: Environment) -> Vec<u32> {
    let arguments = ["--target-env", &khronos_name(environment), "--preserve-numeric-ids", "-", "-o", "-"];
    bytemuck::pod_collect_to_vec(&filter("spirv-as", &arguments, text.as_bytes()))
}

/// Joins modules with Khronos' linker, into one that Vulkan loads.
pub fn link(modules: &[&[u32]]) -> Vec<u32> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = (0..modules.len()).map(|index| format!("{}/{index}.spv", folder.path().display())).collect();
    paths.iter().zip(modules).for_each(|(path, words)| fs::write(path, bytemuck::cast_slice(words)).unwrap());
    let arguments: Vec<_> = paths.iter().map(String::as_str).chain(["--target-env", "spv1.6", "-o", "-"]).collect();
    let linked = bytemuck::pod_collect_to_vec(&filter("spirv-link", &arguments, &[]));
    assert_eq!(validate(&linked, Environment::Vulkan(3)), Ok(()));
    linked
}

/// Runs Khronos' validator, for a device with these features.
fn spirv_val(words: &[u32], environment: Environment, features: &[&str]) -> Output {
    let layout = if features.contains(&"scalarBlockLayout") { "--scalar-block-layout" } else { "--relax-block-layout" };
    let environment = khronos_name(environment);
    let mut arguments = vec!["--target-env", &environment, layout, "-"];
    arguments.extend(features.contains(&"maintenance4").then_some("--allow-localsizeid"));
    pipe("spirv-val", &arguments, bytemuck::cast_slice(words))
}

/// Khronos' OpenCL environments stop at SPIR-V 1.2, where runtimes do not.
fn khronos_name(environment: Environment) -> String {
    if environment == Environment::OpenCl { Environment::Universal(6) } else { environment }.to_string()
}

/// The default options, with a target.
pub fn target(name: &str) -> Options {
    Options { target: Some(name.parse().unwrap()), ..Options::default() }
}

/// The IR that the built-in front end makes of the first of these files, or else the build's error.
///
/// Each has a name and a text. `settings` are lines of `spirv.toml`.
pub fn lower_hlsl(files: &[(&str, &str)], settings: &str) -> Result<String, String> {
    let shaders = tempfile::tempdir().unwrap();
    let output = tempfile::tempdir().unwrap();
    let configuration = format!("languages = 'hlsl'\ninclude = '{}'\n{settings}", files[0].0);
    for (name, text) in files.iter().chain([&("spirv.toml", configuration.as_str())]) {
        fs::write(shaders.path().join(name), text).unwrap();
    }
    let report = Engine::new(shaders.path(), output.path()).update(&|_| ControlFlow::Continue(()));
    if let Some(failure) = report.failures.first() {
        return Err(failure.error.to_string());
    }
    let mut cached = fs::read_dir(output.path().join(".spirv-cache")).unwrap().map(|entry| entry.unwrap().path());
    Ok(fs::read_to_string(cached.find(|path| path.extension().is_some_and(|it| it == "ll")).unwrap()).unwrap())
}

/// Compiles IR that must give a valid module.
#[track_caller]
pub fn compile(ir: &str, options: &Options) -> Compiled {
    let compiled =
        spirv_backend::compile(&Source::new("test.ll", ir), &Options { check_passes: true, ..options.clone() })
            .unwrap_or_else(|error| panic!("{error}\nwith {options:?}, in:\n{ir}"));
    assert_eq!(validate(&compiled.words, compiled.environment), Ok(()));
    let khronos = spirv_val(&compiled.words, compiled.environment, &compiled.reflection.requirements.device_features);
    assert!(khronos.status.success(), "{}\nwith {options:?}, in:\n{ir}", String::from_utf8_lossy(&khronos.stderr));
    compiled
}

/// The message for IR that must not compile.
#[track_caller]
pub fn refusal(ir: &str, options: &Options) -> String {
    match spirv_backend::compile(&Source::new("test.ll", ir), &Options { check_passes: true, ..options.clone() }) {
        Ok(compiled) => panic!("this compiled:\n{}", text(&compiled)),
        Err(error) => error.to_string(),
    }
}

/// A module's disassembly.
pub fn text(compiled: &Compiled) -> String {
    disassemble(&compiled.words).unwrap()
}
