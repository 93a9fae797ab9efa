//! Knows the SHA-256 of files without reading those that have not changed.
//!
//! As in git's index, a file's metadata stands in for its contents, but only once the file is old enough that another
//! write would get a later time.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use spirv_backend::MAX_SOURCE_BYTES;

use crate::locked;

/// How far a file's times may lag behind the clock.
pub(super) const TICK: Duration = Duration::from_millis(25);

/// An unoptimised build script would take a noticeable time to hash more.
const LARGEST_HASHED_INPUT: u64 = 256 << 10;

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    let digest = hmac_sha256::Hash::hash(bytes.as_ref());
    let (halves, _) = digest.as_chunks();
    format!("{:032x}{:032x}", u128::from_be_bytes(halves[0]), u128::from_be_bytes(halves[1]))
}

/// When a file last changed. On Unix no program can set this time back, and renaming advances it.
pub(super) fn changed_at(metadata: &Metadata) -> SystemTime {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        UNIX_EPOCH + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
    }
    #[cfg(not(unix))]
    metadata.modified().unwrap_or_else(|_| SystemTime::now())
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// Tells a file from every other that exists at the same time.
pub(super) fn identity(path: &Path, metadata: &Metadata) -> String {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let _ = path;
        format!("{:x} {:x}", metadata.dev(), metadata.ino())
    }
    // Stable Rust has no file index there.
    #[cfg(not(unix))]
    {
        let _ = metadata;
        format!("{:?}", path.canonicalize().ok())
    }
}

/// Text that differs whenever the file changes, or `path` comes to lead to another.
pub(super) fn stamp(path: &Path, metadata: &Metadata) -> String {
    let nanos = |time: io::Result<SystemTime>| time.map_or(0, |time| since_epoch(time).as_nanos() as u64);
    let created = nanos(metadata.created());
    let modified = nanos(metadata.modified());
    let changed = nanos(Ok(changed_at(metadata)));
    format!("{} {:x} {created:x} {modified:x} {changed:x}", identity(path, metadata), metadata.len())
}

/// From when on a write is certain to give the file a new stamp.
pub(super) fn settles_at(metadata: &Metadata) -> SystemTime {
    let changed = changed_at(metadata);
    // FAT counts in steps of two seconds. Finer clocks still advance only at the system's tick.
    let is_coarse = since_epoch(changed).subsec_nanos() == 0;
    changed + if is_coarse { Duration::from_millis(2500) } else { TICK }
}

pub(super) struct Contents {
    pub bytes: Vec<u8>,
    /// Of exactly those bytes, whatever the file holds by now.
    pub digest: String,
}

struct Known {
    stamp: String,
    digest: String,
    /// Set for a file that we wrote a moment ago.
    settles_at: Option<SystemTime>,
    used: bool,
}

#[derive(Default)]
struct State {
    known: HashMap<String, Known>,
    changed: bool,
}

/// The files below one folder.
pub(super) struct Files {
    pub root: PathBuf,
    state: Mutex<State>,
}

impl Files {
    pub fn new(root: PathBuf) -> Self {
        Self { root, state: Mutex::default() }
    }

    pub fn stamp(&self, path: &str) -> io::Result<String> {
        let full = self.root.join(path);
        Ok(stamp(&full, &fs::metadata(&full)?))
    }

    /// Text that changes with whatever is at `path`: a file of any size, a folder, or nothing.
    pub fn version(&self, path: &str) -> String {
        let full = self.root.join(path);
        let now = SystemTime::now();
        match fs::metadata(&full) {
            Err(_) => String::new(),
            Ok(metadata) if !metadata.is_file() => "no file".to_owned(),
            Ok(metadata) if metadata.len() <= LARGEST_HASHED_INPUT => {
                self.digest(path).unwrap_or_else(|error| error.to_string())
            }
            Ok(metadata) if settles_at(&metadata) <= now => stamp(&full, &metadata),
            // Another write might keep this stamp, so nothing may equal it.
            Ok(_) => format!("{now:?}"),
        }
    }

    pub fn digest(&self, path: &str) -> io::Result<String> {
        let stamp = self.stamp(path)?;
        if let Some(known) = locked(&self.state).known.get_mut(path)
            && known.stamp == stamp
            && known.settles_at.is_none()
        {
            known.used = true;
            return Ok(known.digest.clone());
        }
        Ok(self.read(path)?.digest)
    }

    pub fn read(&self, path: &str) -> io::Result<Contents> {
        let full = self.root.join(path);
        let now = SystemTime::now();
        let metadata = fs::metadata(&full)?;
        if metadata.len() > MAX_SOURCE_BYTES as u64 {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20)));
        }
        let bytes = fs::read(&full)?;
        let digest = sha256(&bytes);
        if settles_at(&metadata) <= now {
            self.learn(
                path,
                Known { stamp: stamp(&full, &metadata), digest: digest.clone(), settles_at: None, used: true },
            );
        } else {
            locked(&self.state).known.remove(path);
        }
        Ok(Contents { bytes, digest })
    }

    /// Notes a file that we have just written, so that the next build need not read it back.
    pub fn wrote(&self, path: &str, digest: &str) -> io::Result<()> {
        let full = self.root.join(path);
        let metadata = fs::metadata(&full)?;
        let settles_at = Some(settles_at(&metadata));
        self.learn(path, Known { stamp: stamp(&full, &metadata), digest: digest.to_owned(), settles_at, used: true });
        Ok(())
    }

    fn learn(&self, path: &str, known: Known) {
        let mut state = locked(&self.state);
        state.known.insert(path.to_owned(), known);
        state.changed = true;
    }

    /// Takes over what an earlier build saved.
    pub fn restore(&self, path: &str, stamp: &str, digest: &str) {
        let known = Known { stamp: stamp.to_owned(), digest: digest.to_owned(), settles_at: None, used: false };
        locked(&self.state).known.insert(path.to_owned(), known);
    }

    /// Forgets the files that nobody asked for since the last call, and those still too young to trust. Returns
    /// whether there is anything new to save.
    pub fn sweep(&self) -> bool {
        let now = SystemTime::now();
        let mut state = locked(&self.state);
        state.known.retain(|_, known| std::mem::take(&mut known.used) && known.settles_at.take() <= Some(now));
        std::mem::take(&mut state.changed)
    }

    /// Passes each path, stamp and digest to `save`.
    pub fn for_each(&self, mut save: impl FnMut(&str, &str, &str)) {
        for (path, known) in &locked(&self.state).known {
            save(path, &known.stamp, &known.digest);
        }
    }
}
