//! Decides which packages are shader crates, and with which settings each is built.

use std::path::PathBuf;
use std::sync::Arc;

use spirv_backend::Error;

use super::manifest::{Manifests, Package};
use super::{Context, keep_modules};
use crate::advise;
use crate::engine::report::{Failure, Report};
use crate::settings::CrateSettings;
use crate::variants::file_of;

/// A library that depends on `spirv-shader`, itself or through a path dependency.
pub(super) struct ShaderCrate<'a> {
    /// From the shader folder, perhaps with a variant.
    pub manifest: &'a str,
    pub package: Arc<Package>,
    /// Its own folder, and those of its path dependencies.
    pub folders: Vec<PathBuf>,
    /// They may name the features of other crates too.
    pub settings: CrateSettings,
}

impl ShaderCrate<'_> {
    /// Without the features that this crate lacks.
    pub fn applicable_settings(&self) -> CrateSettings {
        let mut settings = self.settings.clone();
        settings.features.retain(|feature| self.package.has_feature(feature));
        settings
    }

    /// Fails if an override gives one entry point what only a whole crate can have.
    pub fn check_settings_of(&self, source: &str, context: &Context) -> Result<(), Error> {
        if context.config.resolve(context.in_code, source)?.cargo == self.settings {
            return Ok(());
        }
        let message = format!("an override builds `{source}` with other features or checks than its crate");
        Err(advise(message, "name the crate's folder in that override's `files`"))
    }
}

pub(super) fn find<'a>(context: &Context, paths: &'a [String], report: &mut Report) -> Vec<ShaderCrate<'a>> {
    let mut manifests = Manifests::default();
    let mut crates = Vec::new();
    for path in paths {
        match examine(context, path, &mut manifests, report) {
            Ok(found) => crates.extend(found),
            Err(error) => {
                report.failures.push(Failure::of_crate(path, error));
                keep_modules(context, path, report);
            }
        }
    }
    crates
}

fn examine<'a>(
    context: &Context,
    manifest: &'a str,
    manifests: &mut Manifests,
    report: &mut Report,
) -> Result<Option<ShaderCrate<'a>>, Error> {
    let path = context.store.sources.root.join(file_of(manifest));
    let Some(package) = manifests.library(path.parent().unwrap_or(&path))? else { return Ok(None) };
    let reached = manifests.with_path_dependencies(&package);
    if package.uses_rust_gpu() {
        report.unused_settings.push(format!(
            "`{}` is not built, since it depends on rust-gpu's `spirv-std`: write \
            `spirv-std = {{ package = \"spirv-shader\", version = \"{}\" }}`",
            path.display(),
            env!("CARGO_PKG_VERSION"),
        ));
        return Ok(None);
    }
    if !reached.iter().any(|package| package.may_use_the_library()) {
        return Ok(None);
    }
    let settings = context.config.resolve(context.in_code, manifest)?.cargo;
    let folders = reached.iter().map(|package| package.folder.clone()).collect();
    Ok(Some(ShaderCrate { manifest, package, folders, settings }))
}

/// As with `cargo build --workspace`, a feature is turned on wherever it exists, and must exist somewhere.
pub(super) fn check_features(crates: &[ShaderCrate]) -> Result<(), Error> {
    for ShaderCrate { manifest, settings, .. } in crates {
        for feature in &settings.features {
            if !crates.iter().any(|it| it.settings.features.contains(feature) && it.package.has_feature(feature)) {
                let message = format!("`{manifest}` has no feature `{feature}`");
                return Err(advise(message, "correct `features` in spirv.toml or in the build script"));
            }
        }
    }
    Ok(())
}
