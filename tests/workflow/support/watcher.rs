//! The real `spirv-watch`, followed through its JSON events.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::Value;

use super::project::cargo_environment;
use super::{Running, Sandbox, TIMEOUT, program};

pub struct Watcher {
    pub process: Running,
    events: Receiver<Value>,
}

pub fn command(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(program("spirv-watch"));
    cargo_environment(&mut command).args(arguments);
    command
}

impl Watcher {
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.arg("--message-format=json").stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, events) = mpsc::channel();
        // A kill may cut the last line short.
        thread::spawn(move || {
            lines.map_while(|line| serde_json::from_str(&line).ok()).try_for_each(|it| sender.send(it))
        });
        Self { process: Running(child), events }
    }

    /// Starts it, and waits for its first batch.
    pub fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let watcher = Self::spawn(&mut command(sandbox, arguments));
        watcher.next("finished");
        watcher
    }

    /// Skips events until one of this kind.
    #[track_caller]
    pub fn next(&self, kind: &str) -> Value {
        loop {
            match self.events.recv_timeout(TIMEOUT) {
                Ok(event) if event["event"] == kind => return event,
                Ok(_) => {}
                Err(error) => panic!("no `{kind}` event: {error}"),
            }
        }
    }
}
