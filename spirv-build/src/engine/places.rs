//! What a watcher must watch.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows in one path.
const MOST_LINKS: usize = 40;

/// The places whose change may change the result. Paths are absolute, and no folder in them is a link.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Places {
    /// Folders in which every entry matters.
    pub folders: BTreeSet<PathBuf>,
    /// Single entries elsewhere. They need not exist.
    pub entries: BTreeSet<PathBuf>,
}

impl Places {
    /// Adds each entry whose replacement would make `path` lead elsewhere: its end, every link on the way, and the
    /// folders that a relative path passes. `start` must be canonical.
    pub fn add_route(&mut self, start: &Path, path: &Path) {
        let mut links_left = MOST_LINKS;
        let end = self.follow(start.to_owned(), path, &mut links_left);
        self.entries.insert(end);
    }

    fn follow(&mut self, mut at: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(at.pop()),
                Component::Prefix(_) | Component::RootDir => at.push(component),
                Component::Normal(name) => {
                    let entry = at.join(name);
                    let target = fs::read_link(&entry).ok().filter(|_| *links_left > 0);
                    if target.is_some() || path.is_relative() {
                        self.entries.insert(entry.clone());
                    }
                    *links_left -= usize::from(target.is_some());
                    at = target.map_or(entry, |target| self.follow(at, &target, links_left));
                }
            }
        }
        at
    }
}
