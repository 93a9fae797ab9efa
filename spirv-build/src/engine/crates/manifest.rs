//! Reads as much of `Cargo.toml` as tells a shader crate from any other package, without running cargo.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirv_backend::Error;
use toml::de::{DeTable, DeValue};

use crate::cannot;
use crate::config::Reader;

pub(crate) const FILE_NAME: &str = "Cargo.toml";

/// The crate that entry points are written with.
const LIBRARY: &str = "spirv-shader";
/// The one that it stands in for.
const RUST_GPU: &str = "spirv-std";

pub(super) struct Package {
    /// Canonical.
    pub folder: PathBuf,
    pub name: String,
    features: BTreeSet<String>,
    /// By the name under which the package knows them.
    dependencies: BTreeMap<String, Dependency>,
}

#[derive(Clone, Default)]
struct Dependency {
    /// Unknown if it comes from a workspace that cannot be read.
    package: Option<String>,
    folder: Option<PathBuf>,
}

#[derive(Clone)]
struct Manifest {
    /// Only a package with an ordinary library can be a shader crate.
    library: Option<Arc<Package>>,
    workspace_dependencies: Option<BTreeMap<String, Dependency>>,
}

impl Package {
    /// Whether cargo's `--features` takes this name.
    pub fn has_feature(&self, feature: &str) -> bool {
        self.features.contains(feature) || self.dependencies.contains_key(feature.split('/').next().unwrap_or(feature))
    }

    pub fn uses_rust_gpu(&self) -> bool {
        self.dependencies.values().any(|dependency| dependency.package.as_deref() == Some(RUST_GPU))
    }

    /// What is unknown is left for cargo to explain.
    pub fn may_use_the_library(&self) -> bool {
        self.dependencies.values().any(|dependency| dependency.package.as_deref().is_none_or(|name| name == LIBRARY))
    }
}

/// Reads each manifest once.
#[derive(Default)]
pub(super) struct Manifests(HashMap<PathBuf, Arc<Manifest>>);

impl Manifests {
    /// The library in `folder`, if there is one.
    pub fn library(&mut self, folder: &Path) -> Result<Option<Arc<Package>>, Error> {
        Ok(self.read(folder)?.library.clone())
    }

    /// `package`, and all that it reaches through path dependencies.
    pub fn with_path_dependencies(&mut self, package: &Arc<Package>) -> Vec<Arc<Package>> {
        let mut reached = vec![package.clone()];
        let mut next = 0;
        while let Some(package) = reached.get(next).cloned() {
            next += 1;
            for folder in package.dependencies.values().filter_map(|dependency| dependency.folder.as_deref()) {
                if let Ok(Some(dependency)) = self.library(folder)
                    && !reached.iter().any(|known| known.folder == dependency.folder)
                {
                    reached.push(dependency);
                }
            }
        }
        reached
    }

    fn read(&mut self, folder: &Path) -> Result<Arc<Manifest>, Error> {
        let path = folder.join(FILE_NAME);
        let folder = folder.canonicalize().map_err(|error| cannot("read", &path, error))?;
        if let Some(manifest) = self.0.get(&folder) {
            return Ok(manifest.clone());
        }
        let text = fs::read_to_string(&path).map_err(|error| cannot("read", &path, error))?;
        let shown = path.display().to_string();
        let root = Reader::new(&shown, &text).document()?.entries;
        let workspace_dependencies = table(&root, "workspace").map(|workspace| {
            let declared = table(workspace, "dependencies").into_iter().flat_map(entries);
            declared.map(|(name, value)| (name.to_owned(), Dependency::new(name, value, &folder))).collect()
        });
        // Known before the package is read, since that may lead back here.
        let workspace = Manifest { library: None, workspace_dependencies };
        self.0.insert(folder.clone(), Arc::new(workspace.clone()));
        let manifest = Arc::new(Manifest { library: self.package(&root, &folder).map(Arc::new), ..workspace });
        self.0.insert(folder, manifest.clone());
        Ok(manifest)
    }

    fn package(&mut self, root: &DeTable, folder: &Path) -> Option<Package> {
        let package = table(root, "package")?;
        let library = table(root, "lib");
        let is_macro = library.is_some_and(|library| is_set(library, "proc-macro"));
        if is_macro || library.is_none() && !folder.join("src/lib.rs").exists() {
            return None;
        }
        let targets = table(root, "target").into_iter().flat_map(entries).filter_map(|(_, target)| target.as_table());
        let declared = targets.chain([root]).filter_map(|owner| table(owner, "dependencies")).flat_map(entries);
        let workspace = folder.join(text(package, "workspace").unwrap_or(""));
        let dependencies = declared.map(|(name, value)| {
            let is_inherited = value.as_table().is_some_and(|details| is_set(details, "workspace"));
            let dependency =
                if is_inherited { self.inherited(name, &workspace) } else { Dependency::new(name, value, folder) };
            (name.to_owned(), dependency)
        });
        Some(Package {
            folder: folder.to_owned(),
            name: text(package, "name")?.to_owned(),
            features: table(root, "features").into_iter().flat_map(entries).map(|(name, _)| name.to_owned()).collect(),
            dependencies: dependencies.collect(),
        })
    }

    /// A dependency of the nearest workspace at or above `folder`.
    fn inherited(&mut self, name: &str, folder: &Path) -> Dependency {
        let mut manifests = folder.ancestors().filter_map(|folder| self.read(folder).ok());
        let workspace = manifests.find(|manifest| manifest.workspace_dependencies.is_some());
        workspace.and_then(|it| it.workspace_dependencies.as_ref()?.get(name).cloned()).unwrap_or_default()
    }
}

impl Dependency {
    fn new(name: &str, value: &DeValue, folder: &Path) -> Self {
        let detail = |key| text(value.as_table()?, key);
        Self {
            package: Some(detail("package").unwrap_or(name).to_owned()),
            folder: detail("path").map(|path| folder.join(path)),
        }
    }
}

fn table<'a, 'i>(owner: &'a DeTable<'i>, key: &str) -> Option<&'a DeTable<'i>> {
    owner.get(key)?.get_ref().as_table()
}

fn text<'a>(owner: &'a DeTable, key: &str) -> Option<&'a str> {
    owner.get(key)?.get_ref().as_str()
}

fn is_set(owner: &DeTable, key: &str) -> bool {
    owner.get(key).and_then(|value| value.get_ref().as_bool()) == Some(true)
}

fn entries<'a, 'i>(owner: &'a DeTable<'i>) -> impl Iterator<Item = (&'a str, &'a DeValue<'i>)> {
    owner.iter().map(|(key, value)| (&**key.get_ref(), value.get_ref()))
}
