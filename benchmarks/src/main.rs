//! Measures the compiler and its output beside their peers. docs/performance.md has the method and the figures.

mod corpus;
mod crates;
mod folder;
mod kernels;
mod large;
mod process;
mod sizes;
mod unoptimised;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Where things are.
struct Setup {
    corpus: PathBuf,
    scratch: tempfile::TempDir,
}

struct Group {
    name: &'static str,
    run: fn(&Setup) -> Result<()>,
}

/// Those that measure memory come first, while this process is small: a child's peak starts from its parent's.
const GROUPS: [Group; 7] = [
    Group { name: "large", run: large::run },
    Group { name: "corpus", run: corpus::run },
    Group { name: "unoptimised", run: unoptimised::run },
    Group { name: "crates", run: crates::run },
    Group { name: "folder", run: folder::run },
    Group { name: "sizes", run: sizes::run },
    Group { name: "kernels", run: kernels::run },
];

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let corpus = arguments.next().context("usage: benchmarks CORPUS [GROUP...]")?;
    let setup = Setup { corpus: Path::new(&corpus).canonicalize().context(corpus)?, scratch: tempfile::tempdir()? };
    let chosen: Vec<String> = arguments.collect();
    for Group { name, run } in GROUPS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            run(&setup).with_context(|| format!("the group `{name}` failed"))?;
        }
    }
    Ok(())
}

impl Setup {
    fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The `.ll` files in one folder of the corpus.
    fn shaders(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in self.corpus.join(folder).read_dir().with_context(|| format!("the corpus has no `{folder}`"))? {
            files.extend(Some(entry?.path()).filter(|path| path.extension().is_some_and(|it| it == "ll")));
        }
        files.sort();
        Ok(files)
    }
}

/// A file of this crate.
fn crate_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Prints a measurement beside the one that it is compared with.
fn row(what: &str, unit: &str, ours: f64, (peer_name, peer): (&str, f64)) {
    let digits = if peer.max(ours) < 1000.0 { 2 } else { 0 };
    let ratio = if ours < peer { format!("1/{:.2}", peer / ours) } else { format!("{:.2}", ours / peer) };
    println!("{what:<44}{ours:>9.digits$} {unit:<6} {peer_name:>14}:{peer:>9.digits$}   ratio {ratio}");
}
