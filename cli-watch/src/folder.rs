//! Which shader folders to watch, and where the modules of each go.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use spirv_backend::{Diagnostic, Error};
use spirv_build::engine::{Places, watch_dir};

use crate::package::{Build, Package, workspace};

const USUAL_NAME: &str = "shaders";

/// A shader folder to watch.
#[derive(Clone)]
pub struct Folder {
    /// As messages name it.
    pub path: PathBuf,
    /// The same, canonical.
    real: PathBuf,
    pub(crate) output: PathBuf,
    /// Whether `output` is where generated code tells the app to look.
    pub(crate) has_default_output: bool,
    pub(crate) origin: Origin,
}

/// Where the settings that a build script makes in code come from.
#[derive(Clone)]
pub(crate) enum Origin {
    NoScript,
    /// The package's latest build, in a release profile or in a debug one.
    Latest {
        package: Package,
        release: bool,
    },
    /// The build of the app that we run in.
    Fixed(Build),
}

impl Folder {
    fn new(path: PathBuf, real: PathBuf, package: &Path, origin: Origin) -> Self {
        Self { path, output: package.join(watch_dir(package, &real)), has_default_output: true, real, origin }
    }

    /// The folder at `path`, for the package that uses it.
    pub fn at(path: &Path, release: bool) -> Result<Self, Error> {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let real = fs::read_dir(&absolute).and_then(|_| absolute.canonicalize()).map_err(|error| {
            let message = format!("cannot open the shader folder `{}`: {error}", absolute.display());
            Diagnostic::new(message).help("name the folder: `spirv-watch DIR`")
        })?;
        let package = Package::find(&real);
        let root = package.as_ref().map(|package| package.folder.clone());
        let root = root.or_else(|| project_around(&real).map(Path::to_owned)).unwrap_or_else(here);
        let package = package.filter(|package| package.uses_spirv_build);
        let origin = package.map_or(Origin::NoScript, |package| Origin::Latest { package, release });
        Ok(Self::new(path.to_owned(), real, &root, origin))
    }

    /// `shaders`, here or in the cargo project around here.
    pub fn usual_path() -> PathBuf {
        let here = here();
        let project = project_around(&here).filter(|project| *project != here && !here.join(USUAL_NAME).exists());
        project.unwrap_or(Path::new("")).join(USUAL_NAME)
    }

    /// The usual folder, and those of the packages in the cargo project around here. There is at least one.
    pub fn around_here(release: bool) -> Result<Vec<Self>, Error> {
        let here = here();
        let project = project_around(&here).unwrap_or(&here);
        let is_user = |package: &Package| package.uses_spirv_build && package.folder.starts_with(project);
        let mut folders = Vec::new();
        for package in workspace(project).into_iter().filter(is_user) {
            let builds = package.builds(&mut Places::default());
            let mut paths: BTreeSet<_> = builds.iter().filter_map(|build| build.folder(&package.folder)).collect();
            paths.extend(package.folder.join(USUAL_NAME).canonicalize());
            for real in paths {
                let path = real.strip_prefix(&here).ok().filter(|path| path.file_name().is_some()).unwrap_or(&real);
                let origin = Origin::Latest { package: package.clone(), release };
                folders.push(Self::new(path.to_owned(), real.clone(), &package.folder, origin));
            }
        }
        let usual = Self::usual_path();
        if let Ok(real) = usual.canonicalize()
            && let Some(known) = folders.iter_mut().find(|folder| folder.real == real)
        {
            // It may be a link, which may move.
            known.path = usual;
        } else if usual.exists() || folders.is_empty() {
            folders.push(Self::at(&usual, release)?);
        }
        Ok(folders)
    }

    /// Those that the build script of `package` has compiled into `out_dir`.
    pub(crate) fn of_build(package: &Path, out_dir: &Path) -> Vec<Self> {
        let Ok(package) = package.canonicalize() else { return Vec::new() };
        let folder = |build: Build| {
            let real = build.folder(&package)?;
            Some(Self::new(package.join(&build.record.folder), real, &package, Origin::Fixed(build)))
        };
        Build::all_in(out_dir, &mut Places::default()).into_iter().filter_map(folder).collect()
    }

    /// Puts the modules in `output`, and not where the app looks by default.
    pub fn publish_in(&mut self, output: &Path) {
        self.output = output.to_owned();
        self.has_default_output = false;
    }

    /// The build whose settings apply now. Adds where another may appear to `places`.
    pub(crate) fn build(&self, places: &mut Places) -> Option<Build> {
        match &self.origin {
            Origin::NoScript => None,
            Origin::Latest { package, release } => package.build(&self.real, *release, places),
            Origin::Fixed(build) => Some(build.clone()),
        }
    }
}

fn here() -> PathBuf {
    env::current_dir().and_then(fs::canonicalize).unwrap_or_default()
}

/// The nearest folder that has a manifest.
fn project_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join("Cargo.toml").is_file())
}
