//! Finds the cargo package that uses the shader folder, and what its build script last did with it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;
use std::{env, fs};

use serde_json::Value;
use spirv_build::engine::{Places, Record};

#[derive(Clone)]
pub struct Package {
    /// Canonical.
    pub folder: PathBuf,
    pub name: String,
    /// Whether it depends on spirv-build, and so may make settings in code.
    pub uses_spirv_build: bool,
    /// Where cargo keeps what build scripts write.
    build_directory: PathBuf,
}

/// A build script's record of the shader folder.
#[derive(Clone, PartialEq)]
pub struct Build {
    /// The folder in `OUT_DIR` that holds it.
    pub output: PathBuf,
    pub record: Record,
}

impl Package {
    /// The package whose build script has compiled `shaders`, else the one that holds that folder, else the current one.
    pub fn find(shaders: &Path) -> Option<Self> {
        let here = env::current_dir().and_then(fs::canonicalize).ok()?;
        let mut packages = workspace(shaders);
        // Shader crates may have a workspace of their own, which hides the app's.
        packages.retain(|package| package.uses_spirv_build || !package.folder.starts_with(shaders));
        if packages.is_empty() && shaders.join("Cargo.toml").exists() {
            packages.extend(shaders.parent().map(workspace).unwrap_or_default());
        }
        if !packages.iter().any(|package| here.starts_with(&package.folder)) && !shaders.starts_with(&here) {
            packages.extend(workspace(&here));
        }
        packages
            .into_iter()
            .filter_map(|package| {
                let is_built =
                    package.uses_spirv_build && package.build(shaders, false, &mut Places::default()).is_some();
                let holds = |path: &Path| path.starts_with(&package.folder);
                let rank = (is_built, is_built && holds(&here), holds(shaders), package.folder.as_os_str().len());
                (is_built || holds(shaders) || holds(&here)).then_some((rank, package))
            })
            .max_by_key(|(rank, _)| *rank)
            .map(|(_, package)| package)
    }

    /// The latest record of `shaders`, from the wanted kind of profile if there is one. Adds where it looked to `places`.
    pub fn build(&self, shaders: &Path, release: bool, places: &mut Places) -> Option<Build> {
        let mut found: Vec<(bool, Option<SystemTime>, Build)> = Vec::new();
        for out_dir in self.out_dirs(places) {
            for output in children(&out_dir, places) {
                if output.extension().is_none_or(|extension| extension != Record::FOLDER_EXTENSION) {
                    continue;
                }
                let path = Record::path(&output);
                let is_ours =
                    |record: &Record| self.folder.join(&record.folder).canonicalize().is_ok_and(|it| it == shaders);
                if let Some(record) = Record::read(&output).filter(is_ours) {
                    let written = fs::metadata(&path).and_then(|metadata| metadata.modified()).ok();
                    found.push((record.release == release, written, Build { output, record }));
                }
                places.entries.insert(path);
            }
        }
        found.into_iter().max_by_key(|&(is_wanted, written, _)| (is_wanted, written)).map(|(.., build)| build)
    }

    /// Each `[TRIPLE/]PROFILE/build/NAME-HASH/out`, and each `…/build/NAME/HASH/out` of cargo's newer layout.
    fn out_dirs(&self, places: &mut Places) -> Vec<PathBuf> {
        places.entries.insert(self.build_directory.clone());
        let mut profiles = children(&self.build_directory, places);
        profiles.retain(|folder| !folder.ends_with("spirv-watch"));
        let triples: Vec<_> = profiles.iter().filter(|folder| folder.join("CACHEDIR.TAG").exists()).cloned().collect();
        profiles.extend(triples.iter().flat_map(|triple| children(triple, places)));

        let mut units = Vec::new();
        for profile in profiles {
            places.entries.insert(profile.join("build"));
            for unit in children(&profile.join("build"), places) {
                let name = unit.file_name().unwrap_or_default().to_string_lossy();
                if name == self.name {
                    units.extend(children(&unit, places));
                } else if name.rsplit_once('-').is_some_and(|(package, _)| package == self.name) {
                    units.push(unit);
                }
            }
        }
        let out_dirs: Vec<_> = units.iter().map(|unit| unit.join("out")).collect();
        places.entries.extend(out_dirs.iter().cloned());
        out_dirs
    }
}

/// The folders in `folder`, which is added to `places`.
fn children(folder: &Path, places: &mut Places) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    places.folders.insert(folder.to_owned());
    let folders = entries.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut folders: Vec<_> = folders.map(|entry| entry.path()).collect();
    folders.sort();
    folders
}

/// The packages of the workspace around `folder`. Only cargo knows how its configuration moves the target folder.
fn workspace(folder: &Path) -> Vec<Package> {
    let metadata = || {
        let manifest = folder.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file())?;
        let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
            .args(["metadata", "--no-deps", "--offline", "--format-version=1", "--manifest-path"])
            .arg(manifest)
            .stdin(Stdio::null())
            .output();
        serde_json::from_slice::<Value>(&output.ok()?.stdout).ok()
    };
    let metadata = metadata().unwrap_or_default();
    let package = |package: &Value| {
        let build_directory =
            Path::new(metadata["build_directory"].as_str().or(metadata["target_directory"].as_str())?);
        Some(Package {
            folder: Path::new(package["manifest_path"].as_str()?).parent()?.canonicalize().ok()?,
            name: package["name"].as_str()?.to_owned(),
            uses_spirv_build: package["dependencies"].as_array()?.iter().any(|it| it["name"] == "spirv-build"),
            build_directory: build_directory.canonicalize().unwrap_or_else(|_| build_directory.to_owned()),
        })
    };
    metadata["packages"].as_array().into_iter().flatten().filter_map(package).collect()
}
