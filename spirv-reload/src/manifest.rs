//! How `spirv-watch` tells apps what its output folder holds. Apps need nothing from here.
//!
//! The watcher writes the modules, and then replaces one file that lists them all with their checksums. That makes
//! a batch atomic, and lets a reader recognise a file that is torn, damaged or already from the next batch.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::{Problem, ProblemKind};

const FORMAT: &str = "spirv-watch manifest 1";
const MANIFEST: &str = ".spirv-cache/manifest";
/// Locked for as long as a watcher runs.
const ALIVE: &str = ".spirv-cache/watching";

/// A shader whose module, `<name>.spv`, is up to date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its path from the shader folder, without the extension.
    pub name: String,
    /// The file that describes its interface, from the output folder.
    pub interface: String,
    /// The [`checksum`] of both files.
    pub checksum: u64,
}

/// The state of a whole folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    /// A shader that fails is left out: its last good module may be older than the app's.
    pub entries: Vec<Entry>,
    /// The compiler's errors.
    pub problems: Vec<Problem>,
}

/// 64-bit FNV-1a, which guards against accidents only.
pub fn checksum(module: &[u8], interface: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for part in [module, interface.as_bytes()] {
        for &byte in part {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    hash
}

/// The manifest's first line, which no two publications share.
pub(crate) fn heading(folder: &Path) -> Option<Vec<u8>> {
    let mut start = [0; 80];
    let length = File::open(folder.join(MANIFEST)).ok()?.read(&mut start).ok()?;
    start[..length].split(|&byte| byte == b'\n').next().map(<[u8]>::to_vec)
}

/// Whether a watcher runs for `folder`.
pub fn has_publisher(folder: &Path) -> bool {
    File::open(folder.join(ALIVE)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

impl Manifest {
    /// After the first line come records of three fields, each field ended by a NUL, and then `end`.
    fn encode(&self) -> String {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let mut text = format!("{FORMAT}: {:x} {:x}\n", std::process::id(), now.as_nanos());
        for Entry { name, interface, checksum } in &self.entries {
            text += &format!("{checksum:x}\0{name}\0{interface}\0");
        }
        for Problem { subject, message, .. } in &self.problems {
            text += &format!("error\0{subject}\0{}\0", message.replace('\0', "\u{fffd}"));
        }
        text + "end"
    }

    pub(crate) fn read(folder: &Path) -> io::Result<Self> {
        let text = fs::read_to_string(folder.join(MANIFEST))?;
        Self::decode(&text).ok_or_else(|| io::Error::other("it is damaged, or from another version"))
    }

    fn decode(text: &str) -> Option<Self> {
        let (_, body) = text.strip_prefix(FORMAT)?.strip_prefix(':')?.split_once('\n')?;
        let fields: Vec<_> = body.split('\0').collect();
        let (records, ["end"]) = fields.as_chunks() else { return None };
        let mut manifest = Self::default();
        for &[tag, first, second] in records {
            if tag == "error" {
                manifest.problems.push(Problem {
                    kind: ProblemKind::Compile,
                    subject: first.into(),
                    message: second.into(),
                });
            } else {
                let checksum = u64::from_str_radix(tag, 16).ok()?;
                manifest.entries.push(Entry { name: first.into(), interface: second.into(), checksum });
            }
        }
        Some(manifest)
    }
}

impl Problem {
    /// A compiler's error about the file `subject`.
    #[doc(hidden)]
    pub fn compile(subject: String, message: String) -> Self {
        Self { kind: ProblemKind::Compile, subject, message }
    }
}

/// The watcher's side. While it exists, an app that starts trusts the folder's manifest.
#[derive(Debug)]
pub struct Publisher {
    folder: PathBuf,
    _alive: File,
}

impl Publisher {
    /// Takes over `folder`. Fails with [`io::ErrorKind::ResourceBusy`] if another watcher has it.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let path = folder.join(ALIVE);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        if has_publisher(folder) {
            return Err(io::Error::new(
                io::ErrorKind::ResourceBusy,
                "another spirv-watch is running for it, perhaps inside the app",
            ));
        }
        // An earlier run's manifest must be gone before the lock vouches for it.
        match fs::remove_file(folder.join(MANIFEST)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let alive = File::create(path)?;
        match alive.lock() {
            // Without locks, an app that starts later sees the shaders that are saved later.
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(Self { folder: folder.to_owned(), _alive: alive }),
        }
    }

    /// Whether the folder is still the one that was taken over. `cargo clean` deletes it.
    pub fn is_intact(&self) -> bool {
        self.folder.join(ALIVE).exists()
    }

    /// Replaces the manifest atomically.
    pub fn publish(&self, manifest: &Manifest) -> io::Result<()> {
        let path = self.folder.join(MANIFEST);
        let temporary = path.with_extension("tmp");
        fs::write(&temporary, manifest.encode())?;
        fs::rename(temporary, path)
    }
}
