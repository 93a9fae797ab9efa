//! An app with no window, which watches its own shaders and prints what it gets.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::{Running, TIMEOUT};

/// The body of its `main`.
pub const REPORTING_APP: &str = r#"spirv_watch::start!().unwrap();
    let mut reloader = spirv_reload::Reloader::new(shaders::RELOAD);
    shaders::ALL.iter().for_each(|shader| println!("{} {:?}", shader.name, shader.spirv));
    loop {
        let update = reloader.poll();
        update.shaders().for_each(|(name, words)| println!("{name} {words:?}"));
        update.problems().iter().for_each(|problem| println!("{problem}"));
        std::thread::sleep(std::time::Duration::from_millis(10));
    }"#;

pub struct App {
    _process: Running,
    lines: Receiver<String>,
}

impl App {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut printed = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || printed.try_for_each(|line| sender.send(line)));
        Self { _process: Running(child), lines }
    }

    /// Skips lines until one that has all of `parts`.
    #[track_caller]
    pub fn wait_for(&self, parts: &[&str]) {
        loop {
            match self.lines.recv_timeout(TIMEOUT) {
                Ok(line) if parts.iter().all(|part| line.contains(part)) => return,
                Ok(_) => {}
                Err(error) => panic!("the app never printed {parts:?}: {error}"),
            }
        }
    }
}
