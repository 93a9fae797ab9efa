//! Overlooks the files that appear in the shader folder while a front end runs, until they change.
//!
//! A front end may leave a file with a new name at every run, and would otherwise keep a watcher running it for ever.
//! Such a file still counts for each result whose inputs name it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::time::SystemTime;

use crate::engine::files::{Files, TICK, changed_at};
use crate::locked;

#[derive(Default)]
pub(super) struct Newcomers {
    listed: HashSet<String>,
    /// The stamp with which each overlooked file appeared.
    overlooked: HashMap<String, String>,
    /// The runs since the last listing.
    runs: Mutex<Vec<RangeInclusive<SystemTime>>>,
}

impl Newcomers {
    /// Notes that a run has lasted until now.
    pub fn note_run(&self, started: SystemTime) {
        locked(&self.runs).push(started - TICK..=SystemTime::now());
    }

    /// The files of a new listing that are not overlooked.
    pub fn filter<'a>(&mut self, files: &Files, listing: &'a [String]) -> Vec<&'a String> {
        let runs = std::mem::take(&mut *locked(&self.runs));
        for path in listing.iter().filter(|path| !runs.is_empty() && !self.listed.contains(*path)) {
            let changed = fs::symlink_metadata(files.root.join(path)).map(|metadata| changed_at(&metadata));
            if changed.is_ok_and(|changed| runs.iter().any(|run| run.contains(&changed))) {
                self.overlooked.extend(files.stamp(path).map(|stamp| (path.clone(), stamp)));
            }
        }
        self.listed = listing.iter().cloned().collect();
        self.overlooked.retain(|path, stamp| files.stamp(path).is_ok_and(|now| now == *stamp));
        listing.iter().filter(|path| !self.overlooked.contains_key(*path)).collect()
    }
}
