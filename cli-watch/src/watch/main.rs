//! Recompiles a folder of shaders whenever it changes, for a running app to pick up through `spirv-reload`.

use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::thread;

use clap::Parser;
use spirv_backend::{Diagnostic, Error};
use spirv_build::engine::Failure;
use spirv_watch::program::{Console, Ending, Event, Folder, Format, Mode, Stop, Watcher};

/// Recompiles shaders as they are saved, for a running app to reload
#[derive(Parser)]
#[command(name = "spirv-watch", version)]
struct Arguments {
    /// The shader folder [default: those of the cargo project around here and of its members, or `shaders`]
    dir: Option<PathBuf>,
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

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match run(&arguments) {
        Ok(Ending::Success) => ExitCode::SUCCESS,
        Ok(Ending::Failure) => ExitCode::FAILURE,
        Ok(Ending::Interrupted) => INTERRUPTED.into(),
        Err(error) => {
            Console::new(arguments.message_format, None).report(Event::Failed(&Failure::of_folder(error)));
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<Ending, Error> {
    let mode = match arguments {
        Arguments { once: true, .. } => Mode::Once,
        Arguments { poll: true, .. } => Mode::Poll,
        _ => Mode::Events,
    };
    let folders = folders(arguments)?;
    let is_one_of_several = folders.len() > 1;
    let start = |folder: Folder| {
        let console = Console::new(arguments.message_format, is_one_of_several.then_some(&folder.path));
        Watcher::new(folder, mode, console)
    };
    let watchers = folders.into_iter().map(start).collect::<Result<Vec<_>, _>>()?;
    stop_on_interrupt(watchers.iter().map(Watcher::stop).collect());
    let threads: Vec<_> = watchers.into_iter().map(|watcher| thread::spawn(|| watcher.run())).collect();
    let endings = threads.into_iter().map(|thread| thread.join().unwrap_or(Ending::Failure));
    Ok(endings.max().unwrap_or(Ending::Success))
}

fn folders(arguments: &Arguments) -> Result<Vec<Folder>, Error> {
    let Arguments { dir, out_dir, release, .. } = arguments;
    let mut folders = match dir {
        Some(dir) => vec![Folder::at(dir, *release)?],
        // An output folder takes one shader folder, so the usual one is meant if it is there.
        None if out_dir.is_some() && Folder::usual_path().exists() => {
            vec![Folder::at(&Folder::usual_path(), *release)?]
        }
        None => Folder::around_here(*release)?,
    };
    match (out_dir, &mut folders[..]) {
        (None, _) => {}
        (Some(out_dir), [folder]) => folder.publish_in(out_dir),
        (Some(_), several) => {
            let message = format!("`--out-dir` takes one shader folder, and this project has {}", several.len());
            return Err(Diagnostic::new(message).help("name the folder: `spirv-watch DIR`").into());
        }
    }
    Ok(folders)
}

/// Outputs are written atomically, so it is safe to leave at once: after a second Ctrl-C, or with no handler.
fn stop_on_interrupt(stops: Vec<Stop>) {
    let _ = ctrlc::set_handler(move || {
        if stops.iter().any(Stop::is_requested) {
            process::exit(INTERRUPTED.into());
        }
        stops.iter().for_each(Stop::request);
    });
}
