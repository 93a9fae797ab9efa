//! Hashes this crate's sources, so that caches can tell two checkouts of one version apart.
//!
//! `spirv-backend` has a script like this: a published crate can neither read nor run another's files.

use std::hash::{DefaultHasher, Hasher};
use std::{fs, io};

use walkdir::WalkDir;

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "include"] {
        println!("cargo:rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "rs" || extension == "h") {
                hasher.write(&fs::read(path)?);
            }
        }
    }
    println!("cargo:rustc-env=SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}
