//! Recompiles a folder of shaders whenever it changes, for a running app to pick up through `spirv-reload`.

mod changes;
mod console;
mod project;
mod session;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use changes::Changes;
use clap::Parser;
use console::{Console, Event, Format};
use session::Session;
use spirv_backend::Error;
use spirv_build::engine::Failure;

/// Recompiles LLVM IR shaders as they are saved, for a running app to reload
#[derive(Parser)]
#[command(name = "spirv-watch", version)]
struct Arguments {
    /// The shader folder [default: `shaders`, here or in the cargo project around here]
    #[arg(default_value_os_t = default_folder(), hide_default_value = true)]
    dir: PathBuf,
    /// Where to put the modules [default: where the app looks, in the package's target/spirv-watch]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Compile what is out of date and exit, with status 1 on any error
    #[arg(long)]
    once: bool,
    /// Look for changes four times a second, for file systems that do not report them
    #[arg(long)]
    poll: bool,
    /// Take the settings that build.rs makes from the latest release build, not the latest debug build
    #[arg(long)]
    release: bool,
    /// Print lines for people on standard error, or one JSON event a line on standard output
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t)]
    message_format: Format,
}

/// How long an editor may take between emptying or removing a file and writing it again.
const SAVE_TIME: Duration = Duration::from_millis(100);

/// While changes keep coming, a batch is held back no longer than this.
const LONGEST_BATCH: Duration = Duration::from_secs(1);

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

fn default_folder() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let project = here.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
    project.filter(|project| *project != here && !here.join("shaders").exists()).unwrap_or("".as_ref()).join("shaders")
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let console = Console::new(arguments.message_format);
    run(&arguments, &console).unwrap_or_else(|error| {
        console.report(Event::Failed(&Failure::of_folder(error)));
        ExitCode::FAILURE
    })
}

fn run(arguments: &Arguments, console: &Console) -> Result<ExitCode, Error> {
    let mut changes = Changes::new(arguments.poll);
    let mut session = Session::start(arguments, console)?;
    if arguments.once {
        let report = session.update(&changes);
        if changes.is_stopped() {
            return Ok(INTERRUPTED.into());
        }
        return Ok(if session.publish(report) { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    while !changes.is_stopped() {
        let started = Instant::now();
        let report = loop {
            let report = session.update(&changes);
            // A change made before its folder was watched goes unreported, so new watches call for another look.
            let is_rewatched = changes.watch(session.places(&report), console);
            // A new error or a missing file is often a save that is still under way.
            let grace = if session.is_setback(&report) { SAVE_TIME } else { Duration::ZERO };
            if changes.is_stopped() {
                return Ok(ExitCode::SUCCESS);
            }
            if started.elapsed() > LONGEST_BATCH {
                if is_rewatched {
                    changes.raise();
                }
                break report;
            }
            if !is_rewatched && !changes.arrive_within(grace) {
                break report;
            }
        };
        let awaits_front_end = !report.unfinished.is_empty();
        session.publish(report);
        if !session.needs_repair() {
            changes.wait(awaits_front_end);
        }
    }
    Ok(ExitCode::SUCCESS)
}
