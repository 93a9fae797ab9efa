//! What a user's debug build pays: to build the compiler, and to run it without optimisation.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::{best_of, cost};
use crate::{Setup, crate_file, row};

pub fn run(setup: &Setup) -> Result<()> {
    let build = |name| {
        cost(&mut cargo(setup, name, "clean"))?;
        cost(&mut cargo(setup, name, "build"))
    };
    let [ours, naga] = best_of(3, [&|| build("ours"), &|| build("naga")])?;
    row("clean debug build", "CPU s", ours.milliseconds / 1e3, ("naga", naga.milliseconds / 1e3));
    let ours = median(setup, "ours", setup.shaders("hlsl-O3")?)?;
    let naga = median(setup, "naga", vec![crate_file("unoptimised/naga/particles.wgsl"); 100])?;
    row("median hlsl-O3 shader, unoptimised", "ms", ours, ("naga, 100 lines", naga));
    Ok(())
}

fn cargo(setup: &Setup, name: &str, verb: &str) -> Command {
    let mut command = Command::new("cargo");
    // Cargo builds a build script's dependencies so: without debug info, and not incrementally.
    command.env("CARGO_PROFILE_DEV_DEBUG", "0").env("CARGO_INCREMENTAL", "0");
    command.current_dir(crate_file("unoptimised").join(name)).env("CARGO_TARGET_DIR", setup.scratch(name));
    command.args([verb, "--quiet"]);
    command
}

/// Of the milliseconds that a crate prints for each shader.
fn median(setup: &Setup, name: &str, shaders: Vec<PathBuf>) -> Result<f64> {
    let output = cargo(setup, name, "run").args(shaders).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut times: Vec<f64> = str::from_utf8(&output.stdout)?.lines().map(str::parse).collect::<Result<_, _>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}
