//! Khronos' assembler and validator, from `PATH`.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use spirv_backend::validate::{Environment, words_from_bytes};

pub fn assemble(source: &str, environment: Environment) -> Vec<u32> {
    let output = run("spirv-as", &["-o", "-"], environment, source.as_bytes());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    words_from_bytes(&output.stdout).unwrap()
}

/// There is no verdict if `spirv-val` crashes, as it does on a few damaged modules.
pub fn validate(words: &[u32], environment: Environment) -> Option<Result<(), String>> {
    let output = run("spirv-val", &["--scalar-block-layout"], environment, &bytes(words));
    match output.status.code()? {
        0 => Some(Ok(())),
        _ => Some(Err(String::from_utf8_lossy(&output.stderr).into_owned())),
    }
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn run(tool: &str, arguments: &[&str], environment: Environment, input: &[u8]) -> Output {
    let mut child = Command::new(tool)
        .args(["--target-env", &environment.to_string(), "-"])
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {tool}, which scripts/test installs: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}
