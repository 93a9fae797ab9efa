//! The processes of one run: a user's command, or the several calls of a built-in front end.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::clang::{Call, Next, Recipe, Session};
use crate::engine::process::{Exit, Process};

pub(super) struct Calls {
    process: Process,
    session: Option<Session>,
    program: PathBuf,
    folder: PathBuf,
    /// Holds the standard input of the running call.
    input_file: PathBuf,
    messages: Vec<u8>,
}

pub(super) struct Printed {
    /// Or what went wrong.
    pub output: Result<Vec<u8>, String>,
    pub messages: Vec<u8>,
}

impl Calls {
    pub fn start(
        program: PathBuf,
        arguments: &[String],
        folder: &Path,
        recipe: Option<Recipe>,
        input_file: PathBuf,
    ) -> io::Result<Self> {
        let process = Process::start(Command::new(&program).args(arguments).current_dir(folder))?;
        let session = recipe.map(Session::new);
        Ok(Self { process, session, program, folder: folder.to_owned(), input_file, messages: Vec::new() })
    }

    /// Gives nothing if a call still runs after `time`.
    pub fn wait(&mut self, time: Duration) -> Option<Printed> {
        let output = loop {
            let output = match self.process.wait(time).transpose()? {
                Err(error) => Err(format!("was stopped: {error}")),
                Ok(Exit { status, output, mut messages }) => {
                    self.messages.append(&mut messages);
                    if status.success() { Ok(output) } else { Err(format!("failed ({status})")) }
                }
            };
            let Some(session) = &mut self.session else { break output };
            match session.advance(output.map(|bytes| String::from_utf8_lossy(&bytes).into_owned())) {
                Next::Ir(ir) => break Ok(ir.into_bytes()),
                Next::Failure(complaint) => break Err(complaint),
                Next::Call(call) => match self.call(&call) {
                    Ok(process) => self.process = process,
                    Err(error) => break Err(format!("could not be run again: {error}")),
                },
            }
        };
        Some(Printed { output, messages: std::mem::take(&mut self.messages) })
    }

    /// The input comes as a stream, since the IR would hold the name of a file.
    fn call(&self, call: &Call) -> io::Result<Process> {
        fs::write(&self.input_file, &call.input)?;
        let input = File::open(&self.input_file)?.into();
        Process::start_with_input(Command::new(&self.program).args(&call.arguments).current_dir(&self.folder), input)
    }
}

impl Drop for Calls {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.input_file);
    }
}
