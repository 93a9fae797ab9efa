//! The loop that gathers changes into batches.

use std::time::{Duration, Instant};

use spirv_backend::Error;

use crate::changes::{Changes, Stop};
use crate::console::Console;
use crate::folder::Folder;
use crate::session::Session;

/// How long an editor may take between emptying or removing a file and writing it again.
const SAVE_TIME: Duration = Duration::from_millis(100);

/// While changes keep coming, a batch is held back no longer than this.
const LONGEST_BATCH: Duration = Duration::from_secs(1);

/// How a watcher learns of changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It does not: it compiles what is out of date, and ends.
    Once,
    /// From the system's events.
    Events,
    /// By looking four times a second.
    Poll,
}

/// How a watcher came to its end. The worst comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// It was stopped while watching, or compiled everything once.
    Success,
    /// Something did not compile.
    Failure,
    /// It was stopped before it had compiled everything once.
    Interrupted,
}

/// Keeps the modules of one shader folder up to date.
pub struct Watcher {
    session: Session,
    changes: Changes,
    mode: Mode,
}

impl Watcher {
    /// Takes over the output folder.
    pub fn new(folder: Folder, mode: Mode, console: Console) -> Result<Self, Error> {
        let session = Session::start(folder, mode == Mode::Once, console)?;
        Ok(Self { session, changes: Changes::new(mode == Mode::Poll), mode })
    }

    /// What ends [`run`](Self::run) from another thread.
    pub fn stop(&self) -> Stop {
        self.changes.stop.clone()
    }

    /// Works until it is stopped, or in [`Mode::Once`] until it is done.
    pub fn run(mut self) -> Ending {
        if self.mode == Mode::Once {
            return self.run_once();
        }
        while !self.changes.stop.is_requested() {
            self.run_batch();
        }
        Ending::Success
    }

    fn run_once(&mut self) -> Ending {
        let report = self.session.update(&self.changes.stop);
        if self.changes.stop.is_requested() {
            Ending::Interrupted
        } else if self.session.publish(report) {
            Ending::Success
        } else {
            Ending::Failure
        }
    }

    /// Publishes one batch, and waits for a reason to begin the next.
    fn run_batch(&mut self) {
        let Self { session, changes, .. } = self;
        let started = Instant::now();
        let report = loop {
            let report = session.update(&changes.stop);
            // A change made before its folder was watched goes unreported, so new watches call for another look.
            let is_rewatched = changes.watch(session.places(&report), &session.console);
            // A new error or a missing file is often a save that is still under way.
            let grace = if session.is_setback(&report) { SAVE_TIME } else { Duration::ZERO };
            if changes.stop.is_requested() {
                return;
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
}
