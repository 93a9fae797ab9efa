//! How a build script's work grows with the folder, and how much a second thread and the cache save.
//!
//! `cargo bench -p spirv-watch --bench engine [-- SHADER.ll]`. The folders hold copies of that shader. Each figure is
//! the best of several runs of a whole process, built as cargo builds a build script: without optimisation.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 5;

/// Prints how many shaders it compiled, and its peak memory in KiB.
const SCRIPT: &str = r#"fn main() {
    let summary = spirv_build::Build::new("shaders").rerun_if_changed(false).compile();
    let status = std::fs::read_to_string("/proc/self/status").expect("peak memory is known on Linux only");
    let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap();
    print!("{} {peak}", summary.compiled.len());
}"#;

fn main() -> Result<()> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let default = checkout.join("examples/compute/shaders/step.comp.ll");
    let ir = fs::read_to_string(env::args().skip(1).find(|word| !word.starts_with('-')).map_or(default, Into::into))?;
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("engine");
    let script = build_script(&checkout, &scratch)?;
    let hundred = Folder::new(&scratch, &script, &ir, 100)?;
    let thousand = Folder::new(&scratch, &script, &ir, 1000)?;

    // The runs take turns, so that a busy spell of the machine does not fall on one of them alone.
    let mut best = [Cost { time: Duration::MAX, kib: u32::MAX }; 4];
    for round in 0..ROUNDS {
        let costs = [hundred.cold(1)?, thousand.cold(1)?, thousand.cold(2)?, thousand.edit_one(&ir, round)?];
        for (best, cost) in best.iter_mut().zip(costs) {
            *best = Cost { time: best.time.min(cost.time), kib: best.kib.min(cost.kib) };
        }
    }
    let [small, one, two, edited] = best;
    println!(
        "100 to 1,000 shaders: {:.1} times the time ({:.2?} to {:.2?}), {:.1} times the memory ({} to {} KiB)",
        one.time.div_duration_f64(small.time),
        small.time,
        one.time,
        f64::from(one.kib) / f64::from(small.kib),
        small.kib,
        one.kib,
    );
    let speed_up = one.time.div_duration_f64(two.time);
    println!("1,000 shaders, cold: {speed_up:.2} times faster on two threads ({:.2?} to {:.2?})", one.time, two.time);
    let share = 100.0 * edited.time.div_duration_f64(two.time);
    println!("1,000 shaders, one edited: {share:.1}% of cold on two threads ({:.0?} of {:.2?})", edited.time, two.time);
    Ok(())
}

fn build_script(checkout: &Path, scratch: &Path) -> Result<PathBuf> {
    fs::create_dir_all(scratch.join("src"))?;
    fs::write(scratch.join("src/main.rs"), SCRIPT)?;
    fs::copy(checkout.join("Cargo.lock"), scratch.join("Cargo.lock"))?;
    let manifest = format!(
        "package = {{ name = 'script', edition = '2024' }}\ndependencies.spirv-build.path = {:?}\n\
        profile.dev.debug = false\n[workspace]\n",
        checkout.join("spirv-build")
    );
    fs::write(scratch.join("Cargo.toml"), manifest)?;
    output_of(Command::new(env!("CARGO")).args(["build", "--quiet", "--target-dir=target"]).current_dir(scratch))?;
    Ok(scratch.join("target/debug/script"))
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?)
    } else {
        Err(format!("{command:?} failed").into())
    }
}

#[derive(Clone, Copy)]
struct Cost {
    time: Duration,
    kib: u32,
}

/// Holds `shaders`, and `out` for the script's `OUT_DIR`.
struct Folder<'a> {
    path: PathBuf,
    script: &'a Path,
    count: usize,
}

impl<'a> Folder<'a> {
    fn new(scratch: &Path, script: &'a Path, ir: &str, count: usize) -> Result<Self> {
        let path = scratch.join(count.to_string());
        fs::create_dir_all(path.join("shaders"))?;
        (0..count).try_for_each(|index| fs::write(path.join(format!("shaders/s{index}.ll")), ir))?;
        Ok(Self { path, script, count })
    }

    fn cold(&self, threads: usize) -> Result<Cost> {
        let _ = fs::remove_dir_all(self.path.join("out"));
        self.run(threads, self.count)
    }

    fn edit_one(&self, ir: &str, round: usize) -> Result<Cost> {
        fs::write(self.path.join("shaders/s0.ll"), format!("{ir}\n; edit {round}\n"))?;
        self.run(2, 1)
    }

    fn run(&self, threads: usize, outdated: usize) -> Result<Cost> {
        let mut script = Command::new(self.script);
        script.current_dir(&self.path).env("OUT_DIR", "out").env("NUM_JOBS", threads.to_string());
        let started = Instant::now();
        let printed = output_of(script.env_remove("CARGO_MAKEFLAGS"))?;
        let time = started.elapsed();
        match printed.split_once(' ') {
            Some((compiled, kib)) if compiled == outdated.to_string() => Ok(Cost { time, kib: kib.parse()? }),
            _ => Err(format!("{outdated} shaders were out of date, but the script printed {printed:?}").into()),
        }
    }
}
