//! Builds a shader folder into an output folder, and lists the modules that are current, even if others fail.
//!
//! A build script would make the workspace need the wasm32 target. This program is given a toolchain that has it.

use std::ops::ControlFlow;
use std::path::PathBuf;

use spirv_build::engine::Engine;

fn main() {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [folder, output] = &paths[..] else { panic!("give a shader folder and an output folder") };
    let mut engine = Engine::new(folder, output);
    let report = engine.update(&|_| ControlFlow::Continue(()));
    engine.commit().unwrap();
    for built in &report.built {
        println!("{}\t{}\t{}", built.shader.name, built.module().path, built.interface().path);
    }
    for failure in &report.failures {
        eprintln!("{}\n", failure.render(false));
    }
}
