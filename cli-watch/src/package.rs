//! Finds the cargo package that uses the shader folder, and what its build script last did with it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use jzon::JsonValue;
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

impl Build {
    /// The records in a build script's `OUT_DIR`. Adds where it looked to `places`.
    pub fn all_in(out_dir: &Path, places: &mut Places) -> Vec<Self> {
        let mut outputs = children(out_dir, places);
        outputs.retain(|output| output.extension().is_some_and(|extension| extension == Record::FOLDER_EXTENSION));
        places.entries.extend(outputs.iter().map(|output| Record::path(output)));
        outputs.into_iter().filter_map(|output| Some(Self { record: Record::read(&output)?, output })).collect()
    }

    /// The shader folder, canonical, if it still exists.
    pub fn folder(&self, package: &Path) -> Option<PathBuf> {
        package.join(&self.record.folder).canonicalize().ok()
    }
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
        let is_ours = |build: &Build| build.folder(&self.folder).is_some_and(|folder| folder == shaders);
        let written = |build: &Build| fs::metadata(Record::path(&build.output)).and_then(|it| it.modified()).ok();
        let builds = self.builds(places).into_iter().filter(is_ours);
        builds.max_by_key(|build| (build.record.release == release, written(build)))
    }

    /// The records of all its shader folders, in all profiles.
    pub fn builds(&self, places: &mut Places) -> Vec<Build> {
        self.out_dirs(places).iter().flat_map(|out_dir| Build::all_in(out_dir, places)).collect()
    }

    /// Each `[TRIPLE/]PROFILE/build/NAME-HASH/out`, and each `…/build/NAME/HASH/out` of cargo's newer layout.
    fn out_dirs(&self, places: &mut Places) -> Vec<PathBuf> {
        places.entries.insert(self.build_directory.clone());
        let mut profiles = children(&self.build_directory, places);
        profiles.retain(|folder| !folder.ends_with("spirv-watch") && !folder.ends_with("spirv-build"));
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
pub fn workspace(folder: &Path) -> Vec<Package> {
    let metadata = || {
        let manifest = folder.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file())?;
        let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
            .args(["metadata", "--no-deps", "--offline", "--format-version=1", "--manifest-path"])
            .arg(manifest)
            .stdin(Stdio::null())
            .output();
        jzon::parse(&String::from_utf8(output.ok()?.stdout).ok()?).ok()
    };
    let metadata = metadata().unwrap_or(JsonValue::Null);
    let package = |package: &JsonValue| {
        let build_directory =
            Path::new(metadata["build_directory"].as_str().or(metadata["target_directory"].as_str())?);
        Some(Package {
            folder: Path::new(package["manifest_path"].as_str()?).parent()?.canonicalize().ok()?,
            name: package["name"].as_str()?.to_owned(),
            uses_spirv_build: package["dependencies"].members().any(|it| it["name"] == "spirv-build"),
            build_directory: build_directory.canonicalize().unwrap_or_else(|_| build_directory.to_owned()),
        })
    };
    metadata["packages"].members().filter_map(package).collect()
}
