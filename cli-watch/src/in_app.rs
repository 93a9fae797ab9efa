//! The watcher on threads of the app itself.

use std::path::Path;
use std::time::Duration;
use std::{fmt, thread};

use spirv_build::engine::Failure;
use spirv_reload::manifest;

use crate::console::{Console, Event, Format};
use crate::folder::Folder;
use crate::watcher::{Mode, Watcher};

/// How often to check whether another watcher of the same folder has ended.
const TAKE_OVER_INTERVAL: Duration = Duration::from_secs(1);

/// Why the watcher did not start. The app can go on with its embedded shaders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The build or the shaders are not on this machine, or no longer where they were.
    NotFound,
    /// The system refused a thread.
    Thread,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "cannot watch the shaders: {}", self.message)
    }
}

impl std::error::Error for Error {}

/// Watches each shader folder that the build script of `package` has compiled into `out_dir`, with that build's
/// settings. [`start!`](crate::start!) fills in both.
///
/// It returns at once. The work goes on until the process ends, and is reported on standard error. While another
/// watcher has a folder, such as that of a second instance of the app, this one waits for its turn.
pub fn start(package: impl AsRef<Path>, out_dir: impl AsRef<Path>) -> Result<(), Error> {
    let folders = Folder::of_build(package.as_ref(), out_dir.as_ref());
    if folders.is_empty() {
        let message = format!("`{}` holds no build of a shader folder that exists", out_dir.as_ref().display());
        return Err(Error { kind: ErrorKind::NotFound, message });
    }
    let is_one_of_several = folders.len() > 1;
    for folder in folders {
        let console = Console::new(Format::Human, is_one_of_several.then_some(&folder.path));
        let spawned = thread::Builder::new().name("spirv-watch".into()).spawn(|| watch(folder, console));
        spawned.map_err(|error| Error { kind: ErrorKind::Thread, message: error.to_string() })?;
    }
    Ok(())
}

fn watch(folder: Folder, console: Console) {
    loop {
        match Watcher::new(folder.clone(), Mode::Events, console.clone()) {
            Ok(watcher) => {
                watcher.run();
                return;
            }
            Err(_) if manifest::has_publisher(&folder.output) => thread::sleep(TAKE_OVER_INTERVAL),
            Err(error) => return console.report(Event::Failed(&Failure::of_folder(error))),
        }
    }
}
