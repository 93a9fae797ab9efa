//! The size of our modules beside rust-gpu's.
//!
//! `RUST_GPU_SHADERS` names a folder of shader crates, in which rust-gpu's modules for `a/b/` are `a/b.vert.spv` and
//! its like. An entry point that either compiler lacks is left out.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use spirv::{ExecutionModel as Model, Op};
use walkdir::WalkDir;

use crate::corpus::code_size;
use crate::process::{read_module, with_wasm_toolchain};
use crate::{Setup, row};

const EXTENSIONS: [(Model, &str); 14] = [
    (Model::Vertex, "vert"),
    (Model::TessellationControl, "tesc"),
    (Model::TessellationEvaluation, "tese"),
    (Model::Geometry, "geom"),
    (Model::Fragment, "frag"),
    (Model::GLCompute, "comp"),
    (Model::TaskEXT, "task"),
    (Model::MeshEXT, "mesh"),
    (Model::RayGenerationKHR, "rgen"),
    (Model::IntersectionKHR, "rint"),
    (Model::AnyHitKHR, "rahit"),
    (Model::ClosestHitKHR, "rchit"),
    (Model::MissKHR, "rmiss"),
    (Model::CallableKHR, "rcall"),
];

pub fn run(setup: &Setup) -> Result<()> {
    let Some(folder) = env::var_os("RUST_GPU_SHADERS").map(PathBuf::from) else {
        println!("RUST_GPU_SHADERS is not set, so sizes are not compared with rust-gpu's");
        return Ok(());
    };
    let out_dir = setup.scratch("sizes");
    let mut watch = Command::new("spirv-watch");
    with_wasm_toolchain(watch.arg(&folder).arg("--once").arg("--out-dir").arg(&out_dir))?.output()?;

    let mut sizes = Vec::new();
    for entry in WalkDir::new(&out_dir) {
        let ours = entry?.into_path();
        if ours.extension().is_some_and(|extension| extension == "spv") {
            let package = folder.join(ours.strip_prefix(&out_dir)?.with_file_name("").components());
            let theirs = package.with_extension(format!("{}.spv", extension(&read_module(&ours)?)));
            if theirs.exists() {
                sizes.push([code_size(&ours)?, code_size(&theirs)?]);
            }
        }
    }
    let [ours, theirs] = [0, 1].map(|side| sizes.iter().map(|pair| pair[side]).sum::<usize>() as f64);
    row(&format!("instructions in {} modules from Rust", sizes.len()), "", ours, ("rust-gpu", theirs));
    Ok(())
}

/// The usual one for the module's stage.
fn extension(words: &[u32]) -> &'static str {
    let starts = std::iter::successors(Some(5), |&start| Some(start + (*words.get(start)? >> 16) as usize));
    let mut heads = starts.filter_map(|start| words.get(start..start + 2));
    let model = heads.find(|head| head[0] & 0xffff == Op::EntryPoint as u32).and_then(|head| Model::from_u32(head[1]));
    EXTENSIONS.iter().find(|&&(known, _)| Some(known) == model).map_or("", |&(_, extension)| extension)
}
