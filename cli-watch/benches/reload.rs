//! The time from saving a shader to an app holding its new words, beside one run of `llc-22` on the same shader.
//!
//! `cargo bench -p spirv-watch --bench reload [-- SHADER.ll]`. The shader must have one `fmul` or `fadd` to edit.

use std::error::Error;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use spirv_build::engine::Engine;
use spirv_reload::{Embedded, Reloader};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 101;

fn main() -> Result<()> {
    let default = Path::new(env!("CARGO_MANIFEST_DIR")).join("../templates/hot-reload/shaders/colour.ll");
    let shader = env::args().skip(1).find(|word| !word.starts_with('-')).map_or(default, Into::into);
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reload");
    fs::create_dir_all(&scratch)?;

    let mut llc = Command::new("llc-22");
    llc.args(["-O0", "-filetype=obj", "-o"]).arg(scratch.join("llc.spv")).arg(&shader);
    let run_llc = |_| if llc.status()?.success() { Ok(()) } else { Err("llc-22 failed".into()) };
    match measure(run_llc) {
        Ok(times) => report("one run of llc-22", times),
        Err(error) => println!("one run of llc-22 was not measured: {error}"),
    }
    for count in [1, 1000] {
        let times = save_to_words(&scratch.join(count.to_string()), &fs::read_to_string(&shader)?, count)?;
        report(&format!("save to words, {count} in the folder"), times);
    }
    Ok(())
}

fn measure(mut round: impl FnMut(usize) -> Result<()>) -> Result<Vec<Duration>> {
    let times = (0..ROUNDS).map(|index| {
        thread::sleep(Duration::from_millis(60));
        let started = Instant::now();
        round(index).map(|()| started.elapsed())
    });
    times.collect()
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    println!("{what:<36} median {:>8.1?}   90th percentile {:>8.1?}", times[ROUNDS / 2], times[ROUNDS * 9 / 10]);
}

fn save_to_words(scratch: &Path, ir: &str, count: usize) -> Result<Vec<Duration>> {
    let shaders = scratch.join("shaders");
    let output = scratch.join("out");
    let _ = fs::remove_dir_all(scratch);
    fs::create_dir_all(&shaders)?;
    (0..count).try_for_each(|index| fs::write(shaders.join(format!("s{index}.ll")), ir))?;
    let versions = [ir.replacen("= fmul", "= fsub", 1).replacen("= fadd", "= fsub", 1), ir.to_owned()];
    let mut reloader = Reloader::with_dir(embed(&shaders, &output)?, &output);

    let mut watcher = Command::new(env!("CARGO_BIN_EXE_spirv-watch"));
    let mut watcher = watcher.arg(&shaders).arg("--out-dir").arg(&output).stderr(Stdio::null()).spawn()?;
    thread::sleep(Duration::from_secs(1));
    let times = measure(|round| {
        let started = Instant::now();
        fs::write(shaders.join("s0.ll"), &versions[round % 2])?;
        while !reloader.poll().changed("s0") {
            if started.elapsed() > Duration::from_secs(10) {
                return Err("the edit never arrived".into());
            }
            thread::sleep(Duration::from_micros(200));
        }
        Ok(())
    });
    watcher.kill()?;
    watcher.wait()?;
    times
}

/// What a build would embed.
fn embed(shaders: &Path, output: &Path) -> Result<Embedded> {
    let mut engine = Engine::new(shaders, output);
    let mut embedded = Vec::new();
    for built in engine.update(&|_| ControlFlow::Continue(())).built {
        let words = spirv_backend::validate::words_from_bytes(&fs::read(output.join(&built.module().path))?)?;
        let interface = fs::read_to_string(output.join(&built.interface().path))?;
        embedded.push((&*built.shader.name.leak(), &*words.leak(), &*interface.leak()));
    }
    engine.commit()?;
    Ok((None, embedded.leak()))
}
