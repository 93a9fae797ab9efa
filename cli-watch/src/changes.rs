//! Says when to look at the folder again.
//!
//! Events are only wake-up calls. What changed is for the engine to find, so lost, merged or reordered events do no
//! harm. Folders are watched rather than files, because editors save by replacing a file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, EventKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use spirv_build::engine::Places;

use crate::console::{Console, Event};

/// Events closer together than this belong to one batch.
const QUIET: Duration = Duration::from_millis(5);
/// Work starts after a pause of this length, so that it is done while the rest of `QUIET` passes.
const PAUSE: Duration = Duration::from_micros(500);
/// A stream of events that never pauses is cut off after this long.
const LONGEST_BURST: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// notify 8 may lose events there without a word, so the watches are renewed and the folder is checked this often. On
/// Windows an overflow is not reported, and may end the watch. On macOS a call to rescan is dropped if it names a
/// folder above the watched ones.
const RENEWAL_INTERVAL: Option<Duration> =
    if cfg!(any(windows, target_os = "macos")) { Some(Duration::from_secs(2)) } else { None };

/// On Windows a watch holds its folder open, and then no folder above it can be renamed. So there only the outermost
/// folders are watched, with all that is in them.
const DEPTH: RecursiveMode = if cfg!(windows) { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };

/// Ends a watcher from another thread.
#[derive(Clone)]
pub struct Stop {
    is_requested: Arc<AtomicBool>,
    wake: SyncSender<()>,
}

impl Stop {
    /// Has the watcher finish the shaders in hand, and return.
    pub fn request(&self) {
        self.is_requested.store(true, Ordering::SeqCst);
        let _ = self.wake.try_send(());
    }

    /// Whether that has been asked for.
    pub fn is_requested(&self) -> bool {
        self.is_requested.load(Ordering::SeqCst)
    }
}

pub struct Changes {
    pub stop: Stop,
    /// Holds at most one call, so a burst takes no memory.
    wake: SyncSender<()>,
    woken: Receiver<()>,
    is_polling: bool,
    last_call: Instant,
    watch: Option<Subscription>,
}

struct Subscription {
    interest: Arc<Interest>,
    _watcher: RecommendedWatcher,
}

struct Interest {
    places: Places,
    /// The folders of `places`, and the nearest existing folder above each of its entries.
    watched: BTreeSet<PathBuf>,
    /// Set when a watch may have died with its folder.
    is_stale: AtomicBool,
}

impl Interest {
    fn covers(&self, path: &Path) -> bool {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_listed = !is_hidden && path.parent().is_some_and(|folder| self.places.folders.contains(folder));
        is_listed || self.watched.contains(path) || has_at_or_below(&self.places.entries, path)
    }

    fn is_concerned_by(&self, event: notify::Result<notify::Event>) -> bool {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.is_stale.store(true, Ordering::Relaxed);
            return true;
        };
        // Our own reading causes events too.
        if matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write)) {
            return false;
        }
        let is_replacement = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(notify::event::ModifyKind::Name(_))
        );
        let holds_a_watch = |path: &PathBuf| has_at_or_below(&self.watched, path);
        if is_replacement && event.paths.iter().any(holds_a_watch) {
            self.is_stale.store(true, Ordering::Relaxed);
            return true;
        }
        event.paths.iter().any(|path| self.covers(path))
    }
}

impl Changes {
    pub fn new(is_polling: bool) -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        let stop = Stop { is_requested: Arc::default(), wake: wake.clone() };
        Self { stop, wake, woken, is_polling, last_call: Instant::now(), watch: None }
    }

    /// Makes the next wait return at once.
    pub fn raise(&self) {
        let _ = self.wake.try_send(());
    }

    /// Watches `places` from now on. Returns whether that took new watches.
    pub fn watch(&mut self, places: Places, console: &Console) -> bool {
        let above = places.entries.iter().filter_map(|entry| entry.ancestors().skip(1).find(|folder| folder.is_dir()));
        let watched: BTreeSet<_> = places.folders.iter().cloned().chain(above.map(Path::to_owned)).collect();
        let is_current =
            |old: &Interest| old.places == places && old.watched == watched && !old.is_stale.load(Ordering::Relaxed);
        if self.is_polling || self.watch.as_ref().is_some_and(|watch| is_current(&watch.interest)) {
            return false;
        }
        let interest = Arc::new(Interest { places, watched, is_stale: AtomicBool::new(false) });
        match self.subscribe(&interest) {
            Ok(watcher) => self.watch = Some(Subscription { interest, _watcher: watcher }),
            Err(error) => {
                console.report(Event::Warning(&format!("cannot watch for changes ({error}); polling instead")));
                self.is_polling = true;
                self.watch = None;
            }
        }
        true
    }

    fn subscribe(&self, interest: &Arc<Interest>) -> notify::Result<RecommendedWatcher> {
        let shared = interest.clone();
        let wake = self.wake.clone();
        let mut watcher = notify::recommended_watcher(move |event| {
            if shared.is_concerned_by(event) {
                let _ = wake.try_send(());
            }
        })?;
        // Added one by one, each folder would restart the stream of events on macOS.
        let mut paths = watcher.paths_mut();
        for folder in needing_a_watch(&interest.watched, DEPTH) {
            match paths.add(folder, DEPTH) {
                Ok(()) => {}
                Err(error) if is_missing(&error) || !folder.is_dir() => {
                    interest.is_stale.store(true, Ordering::Relaxed)
                }
                // Nothing in a folder that we may not read can be an input.
                Err(_) if folder.read_dir().is_err() => {}
                Err(error) => return Err(error),
            }
        }
        paths.commit()?;
        Ok(watcher)
    }

    /// Waits until there is reason to look again, or only a moment if the caller expects news that no event will bring.
    pub fn wait(&mut self, is_brief: bool) {
        if self.is_polling || is_brief {
            self.arrive_within(POLL_INTERVAL);
        } else if !self.arrive_within(RENEWAL_INTERVAL.unwrap_or(Duration::MAX)) {
            self.watch = None;
        }
    }

    /// Whether anything changes within `time`, or soon enough to join the last change. If so, waits for a pause.
    pub fn arrive_within(&mut self, time: Duration) -> bool {
        if self.woken.recv_timeout(time.max(QUIET.saturating_sub(self.last_call.elapsed()))).is_err() {
            return false;
        }
        let started = Instant::now();
        self.last_call = started;
        while started.elapsed() < LONGEST_BURST && self.woken.recv_timeout(PAUSE).is_ok() {
            self.last_call = Instant::now();
        }
        true
    }
}

/// Paths sort by their components, so what is below one comes right after it.
fn has_at_or_below(paths: &BTreeSet<PathBuf>, path: &Path) -> bool {
    paths.range(path.to_owned()..).next().is_some_and(|first| first.starts_with(path))
}

fn needing_a_watch(folders: &BTreeSet<PathBuf>, depth: RecursiveMode) -> Vec<&PathBuf> {
    let mut folders = Vec::from_iter(folders);
    folders.dedup_by(|inner, outer| depth == RecursiveMode::Recursive && inner.starts_with(&**outer));
    folders
}

fn is_missing(error: &notify::Error) -> bool {
    match &error.kind {
        notify::ErrorKind::Io(error) => error.kind() == std::io::ErrorKind::NotFound,
        other => matches!(other, notify::ErrorKind::PathNotFound),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recursive_watch_leaves_inner_folders_free() {
        let folders = ["/a", "/a b", "/a/b", "/a/b/c", "/a/d", "/e/f"].map(PathBuf::from).into();
        assert_eq!(needing_a_watch(&folders, RecursiveMode::Recursive), ["/a", "/a b", "/e/f"].map(Path::new));
        assert_eq!(needing_a_watch(&folders, RecursiveMode::NonRecursive).len(), 6);
    }
}
