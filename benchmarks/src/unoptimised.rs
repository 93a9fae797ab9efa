//! What a user's debug build pays: to build the compiler, and to run it without optimisation.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::cost;
use crate::{Setup, own_file, row};

pub fn run(setup: &Setup) -> Result<()> {
    let ours = measure(setup, "ours", setup.shaders("hlsl-O3")?)?;
    let naga = measure(setup, "naga", vec![own_file("unoptimised/naga/particles.wgsl"); 25])?;
    row("clean debug build", "CPU s", ours.0, ("naga", naga.0));
    row("median hlsl-O3 shader, unoptimised", "ms", ours.1, ("naga, 100 lines", naga.1));
    Ok(())
}

/// The seconds that a crate takes to build, and the median of the milliseconds that it prints for each shader.
fn measure(setup: &Setup, name: &str, shaders: Vec<PathBuf>) -> Result<(f64, f64)> {
    let (folder, target) = (own_file("unoptimised").join(name), setup.scratch(name));
    let cargo = |verb| {
        let mut command = Command::new("cargo");
        // Cargo builds a build script's dependencies so: without debug info, and not incrementally.
        command.env("CARGO_PROFILE_DEV_DEBUG", "0").env("CARGO_INCREMENTAL", "0");
        command.current_dir(&folder).env("CARGO_TARGET_DIR", &target).args([verb, "--quiet"]);
        command
    };
    cost(&mut cargo("fetch"))?;
    let build = cost(&mut cargo("build"))?;
    let output = cargo("run").args(shaders).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut times: Vec<f64> = str::from_utf8(&output.stdout)?.lines().map(str::parse).collect::<Result<_, _>>()?;
    times.sort_by(f64::total_cmp);
    Ok((build.milliseconds / 1e3, times[times.len() / 2]))
}
