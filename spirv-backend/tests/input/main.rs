//! What the compiler makes of input that is wrong, oddly saved, or very large.

mod errors;
mod files;
mod limits;

use spirv_backend::{Compiled, Error, Options, Source};

/// The attribute group that makes a function an entry point.
const ENTRY: &str = "attributes #0 = { \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" }\n";

/// Compiles on the smallest stack that we promise to fit.
fn compile_bytes(bytes: &[u8]) -> Result<Compiled, Error> {
    let compile = || {
        spirv_backend::compile(
            &Source::decode("shader.ll", bytes)?,
            &Options { check_passes: true, ..Options::default() },
        )
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, compile).unwrap().join().unwrap()
    })
}

fn compile(ir: &str) -> Result<Compiled, Error> {
    compile_bytes(format!("{ir}\n{ENTRY}").as_bytes())
}

#[track_caller]
fn assert_refused(outcome: Result<Compiled, Error>, phrases: &[&str]) {
    let Err(error) = outcome else { panic!("compiled, where {phrases:?} was expected") };
    let text = error.to_string();
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "expected {phrases:?} in:\n{text:.2000}");
}
