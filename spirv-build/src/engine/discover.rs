//! Lists the shader folder and decides what each file is.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use spirv_backend::Error;
use walkdir::{DirEntry, WalkDir};

use super::crates;
use super::places::Places;
use crate::clang::ends_in_stage;
use crate::config::{self, Config};
use crate::pattern::{Pattern, any_matches};
use crate::variants::{self, file_of};
use crate::{advise, cannot, names};

/// How editors and merge tools end the names of their backups and half-saved files.
const EDITOR_SUFFIXES: [&str; 9] = ["~", "#", ".swp", ".tmp", ".bak", ".orig", ".rej", "___jb_tmp___", "___jb_old___"];

/// A file that is compiled to a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader {
    /// The path from the shader folder, separated by `/`, such as `post/blur.ll`. A variant follows after `//`.
    pub source: String,
    /// The same without an extension that names no stage. A variant follows after `/`.
    pub name: String,
    /// The names of its Rust module and of those around it, outermost first.
    pub(crate) modules: Vec<String>,
}

impl Shader {
    fn new(source: String) -> Self {
        let (file, variant) = variants::split(&source);
        let stem = file.rsplit_once('.').filter(|(_, extension)| !extension.contains('/') && !ends_in_stage(file));
        let stem = stem.map_or(file, |(stem, _)| stem);
        let name = variant.map_or_else(|| stem.to_owned(), |variant| format!("{stem}/{variant}"));
        Self { modules: name.split('/').map(names::snake_case).collect(), name, source }
    }
}

/// Paths are from the shader folder, and sorted.
#[derive(Default)]
pub(super) struct Listing {
    pub shaders: Vec<Shader>,
    pub libraries: Vec<String>,
    /// Those of the cargo packages, any of which may be a shader crate.
    pub manifests: Vec<String>,
    /// Files that a front end might include.
    pub others: Vec<String>,
}

impl Listing {
    /// The files that are compiled or linked.
    pub fn sources(&self) -> impl Iterator<Item = &String> {
        self.shaders.iter().map(|shader| &shader.source).chain(&self.libraries)
    }

    /// Adds the entry points of shader crates, by the paths that stand for them.
    pub fn add_entry_points<'a>(&mut self, config: &Config, sources: impl Iterator<Item = &'a String>) {
        let files = self.shaders.len();
        self.shaders
            .extend(sources.filter(|source| !any_matches(&config.exclude, file_of(source))).cloned().map(Shader::new));
        if self.shaders.len() > files {
            self.shaders.sort_by(|a, b| a.source.split('/').cmp(b.source.split('/')));
        }
    }
}

/// The canonical path of the shader folder.
pub(super) fn open(folder: &Path) -> Result<PathBuf, Error> {
    folder.canonicalize().map_err(|error| {
        let absolute = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        cannot("open the shader folder", &absolute, error)
    })
}

pub(super) fn list(real: &Path, config: &Config, places: &mut Places) -> Result<Listing, Error> {
    let mut walk = Walk { config, places, listing: Listing::default(), followed: Vec::new() };
    walk.tree(real, "")?;
    Ok(walk.listing)
}

struct Walk<'a> {
    config: &'a Config,
    places: &'a mut Places,
    listing: Listing,
    /// The links on the way to the current entry.
    followed: Vec<PathBuf>,
}

fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_backup = || !entry.file_type().is_dir() && EDITOR_SUFFIXES.iter().any(|end| name.ends_with(end));
    let is_cargo_output = || name == crates::TARGET_FOLDER && entry.path().with_file_name(crates::MANIFEST).exists();
    entry.depth() > 0 && (name.starts_with('.') || is_backup() || is_cargo_output())
}

impl Walk<'_> {
    /// `root` is canonical. Each link to a folder starts a tree, so no folder in any path here is a link.
    fn tree(&mut self, root: &Path, prefix: &str) -> Result<(), Error> {
        let source = |path: &Path| {
            let inside = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
            format!("{prefix}{}", inside.replace(MAIN_SEPARATOR, "/"))
        };
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|entry| !is_clutter(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => drop(self.places.folders.insert(entry.into_path())),
                Ok(entry) if entry.file_type().is_symlink() => self.link(entry.path(), source(entry.path()))?,
                Ok(entry) if entry.file_type().is_file() => self.file(source(entry.path())),
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    let is_unwanted = any_matches(&self.config.exclude, &format!("{}/", source(path)));
                    // A folder may be deleted under us.
                    let cause = error.io_error().filter(|cause| cause.kind() != ErrorKind::NotFound && !is_unwanted);
                    cause.map_or(Ok(()), |cause| Err(cannot("list", path, cause)))?;
                }
            }
        }
        Ok(())
    }

    fn link(&mut self, link: &Path, path: String) -> Result<(), Error> {
        self.places.add_route(link.parent().unwrap_or(link), link.file_name().unwrap_or_default().as_ref());
        match link.canonicalize() {
            Ok(target) if target.is_dir() => {
                self.followed.push(link.to_owned());
                let is_loop = self.followed.iter().any(|link| link.starts_with(&target));
                if !is_loop {
                    self.tree(&target, &format!("{path}/"))?;
                }
                self.followed.pop();
            }
            Ok(target) if target.is_file() => self.file(path),
            Ok(_) => {}
            // A dangling link to a shader is reported when it is read. A link to itself is skipped, like any loop.
            Err(error) if error.kind() == ErrorKind::NotFound => self.file(path),
            Err(_) => {}
        }
        Ok(())
    }

    fn file(&mut self, path: String) {
        if path == config::FILE_NAME {
            return;
        }
        let config = self.config;
        let is_ir = Path::new(&path).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ll"));
        let is_code = |source: &String| is_ir || config.front_end(source).is_some();
        let is_included = config.include.as_ref().is_none_or(|include| any_matches(include, &path));
        let mut sources = config.variants_of(&path);
        if any_matches(&config.exclude, &path) {
            self.listing.others.push(path);
        } else if Path::new(&path).ends_with(crates::MANIFEST) && is_included {
            self.listing.manifests.extend(sources);
        } else if any_matches(&config.link, &path) && is_code(&path) {
            self.listing.libraries.push(path);
        } else {
            sources.retain(|source| is_included && is_code(source));
            self.listing.others.extend(sources.is_empty().then_some(path));
            self.listing.shaders.extend(sources.into_iter().map(Shader::new));
        }
    }
}

/// An error for each shader that needs a Rust name which an earlier file or folder has, by the shader's index.
pub(super) fn name_clashes(folder: &Path, shaders: &[Shader]) -> HashMap<usize, Error> {
    let mut owners: HashMap<String, &str> = HashMap::with_capacity(shaders.len());
    let mut clashes = HashMap::new();
    for (index, shader) in shaders.iter().enumerate() {
        let (file, variant) = variants::split(&shader.source);
        let ends = file.match_indices('/').map(|(at, _)| at + 1).chain([file.len()]);
        let ends = ends.chain(variant.map(|_| shader.source.len()));
        for (depth, end) in ends.enumerate() {
            let module = shader.modules[..=depth].join("::");
            let path = &shader.source[..end];
            let owner = *owners.entry(module.clone()).or_insert(path);
            if owner != path {
                let first = folder.join(owner);
                let second = folder.join(path);
                let message = format!("`{}` and `{}` are both `{module}` in Rust", first.display(), second.display());
                clashes.insert(index, advise(message, "rename one, or list it under `exclude` in spirv.toml"));
                break;
            }
        }
    }
    clashes
}

/// Says which settings reach no shader, since a mistyped name would otherwise lift a limit in silence.
pub(super) fn unused_settings(folder: &Path, config: &Config, listing: &Listing) -> Vec<String> {
    let file = folder.join(config::FILE_NAME);
    let is_misnamed = |path: &&String| {
        let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
        name.trim_end_matches(".txt") == config::FILE_NAME
    };
    let misnamed = listing.others.iter().filter(is_misnamed).map(|path| {
        format!("`{}` is not read: only `{}` holds this folder's settings", folder.join(path).display(), file.display())
    });
    let sources = || listing.shaders.iter().map(|shader| &shader.source).chain(&listing.manifests);
    let is_idle = |pattern: &&Pattern| !sources().any(|source| pattern.matches(file_of(source)));
    let idle = config
        .override_patterns()
        .filter(is_idle)
        .map(|pattern| format!("the override for `{}` in `{}` matches no shader", pattern.text, file.display()));
    misnamed.chain(idle).collect()
}
