//! Hashes this crate's sources, so that caches can tell two checkouts of one version apart.
//!
//! `spirv-backend` has a script like this: a published crate can neither read nor run another's files.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    println!("cargo:rerun-if-changed=src");
    println!("cargo:rerun-if-changed=include");
    let sum = hash(Path::new("src"))?.wrapping_add(hash(Path::new("include"))?);
    println!("cargo:rustc-env=SOURCE_HASH={sum:016x}");
    Ok(())
}

/// Files are summed, so the order in which the system lists them does not matter.
fn hash(path: &Path) -> io::Result<u64> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_fold(0u64, |sum, entry| Ok(sum.wrapping_add(hash(&entry?.path())?)));
    }
    if path.extension().is_none_or(|extension| extension != "rs" && extension != "h") {
        return Ok(0);
    }
    let mut hasher = DefaultHasher::new();
    hasher.write(&fs::read(path)?);
    Ok(hasher.finish())
}
