//! Writes all of a run's files or none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use spirv_backend::Error;
use tempfile::NamedTempFile;

use crate::cannot;

/// As many as Linux follows in one path.
const MOST_LINKS: usize = 40;

/// An output that is ready to be written.
enum Destination {
    /// Standard output, a device or a pipe, which cannot be replaced.
    Stream(Box<dyn Write>),
    /// The new contents, and the file whose place they take.
    Replacement(NamedTempFile, PathBuf),
}

/// Whatever may fail is tried before the first file is replaced. No output may be one of the `inputs`.
pub fn write_all(files: &[(&Path, Vec<u8>)], inputs: &[&Path]) -> Result<(), Error> {
    let mut taken: Vec<_> = inputs.iter().filter_map(|it| Some((it.canonicalize().ok()?, "it is an input"))).collect();
    let mut destinations = Vec::new();
    for (path, bytes) in files {
        destinations.push(prepare(path, bytes, &mut taken).map_err(|error| cannot("write", path, error))?);
    }
    for ((path, bytes), destination) in files.iter().zip(&mut destinations) {
        if let Destination::Stream(stream) = destination {
            stream.write_all(bytes).and_then(|()| stream.flush()).map_err(|error| cannot("write", path, error))?;
        }
    }
    for ((path, _), destination) in files.iter().zip(destinations) {
        if let Destination::Replacement(new, old) = destination {
            new.persist(old).map_err(|failure| cannot("write", path, failure.error))?;
        }
    }
    Ok(())
}

/// `taken` holds the paths that are spoken for, and why.
fn prepare(path: &Path, bytes: &[u8], taken: &mut Vec<(PathBuf, &str)>) -> io::Result<Destination> {
    let mut take = |path: &Path| {
        if let Some((_, reason)) = taken.iter().find(|(other, _)| other == path) {
            return Err(io::Error::other(reason.to_owned()));
        }
        taken.push((path.to_owned(), "it is named for two outputs"));
        Ok(())
    };
    if path == Path::new("-") {
        take(path)?;
        return Ok(Destination::Stream(Box::new(io::stdout())));
    }
    let Some(file) = replaceable_file(path)? else {
        path.canonicalize().ok().filter(|real| real.is_file()).map_or(Ok(()), |real| take(&real))?;
        return Ok(Destination::Stream(Box::new(File::options().append(true).open(path)?)));
    };
    take(&file)?;
    // Unlike the crate's own files, this one has the usual permissions.
    let folder = file.parent().unwrap_or(&file);
    let mut new = tempfile::Builder::new().prefix(".spirv-llc-").make_in(folder, |path| File::create_new(path))?;
    new.write_all(bytes)?;
    Ok(Destination::Replacement(new, file))
}

/// The canonical path of the plain file that `path` leads to, which need not exist yet.
fn replaceable_file(path: &Path) -> io::Result<Option<PathBuf>> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Ok(None);
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let name = path.file_name().ok_or(io::ErrorKind::IsADirectory)?;
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        // What `/dev/stdout` leads to stands for an open file, whose owner would not see a replacement.
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(path.canonicalize().unwrap_or_else(|_| folder.join(name)))),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
