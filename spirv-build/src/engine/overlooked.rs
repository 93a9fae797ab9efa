//! Warns of shaders that a build passes over, and of variants that cannot differ.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use super::discover::Listing;
use crate::clang::{Language, looks_like_a_shader};
use crate::config::Config;
use crate::pattern::any_matches;
use crate::settings::Settings;
use crate::variants;

const MOST_FILES_NAMED: usize = 5;

/// `inputs` are what the front ends have read.
pub(super) fn warnings(folder: &Path, config: &Config, listing: &Listing, inputs: &BTreeSet<PathBuf>) -> Vec<String> {
    let mut by_remedy: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for path in unbuilt_files(config, listing, inputs) {
        by_remedy.entry(remedy(config, path)).or_default().push(path);
    }
    let describe = |(remedy, paths): (String, Vec<&str>)| {
        let named = paths.iter().take(MOST_FILES_NAMED).map(|path| format!("`{path}`")).collect::<Vec<_>>().join(", ");
        let more = paths.len().checked_sub(MOST_FILES_NAMED).filter(|&count| count > 0);
        let more = more.map(|count| format!(" and {count} more")).unwrap_or_default();
        format!("no front end compiles {named}{more} in `{}`: {remedy}, or use `exclude`", folder.display())
    };
    by_remedy.into_iter().map(describe).chain(equal_variants(folder, config, listing)).collect()
}

fn unbuilt_files<'a>(config: &Config, listing: &'a Listing, inputs: &BTreeSet<PathBuf>) -> Vec<&'a String> {
    let is_wanted = |path: &&String| {
        let is_included = config.include.as_ref().is_none_or(|include| any_matches(include, path));
        looks_like_a_shader(path) && is_included && !any_matches(&config.exclude, path)
    };
    let mut paths: Vec<_> = listing.others.iter().filter(is_wanted).collect();
    if !paths.is_empty() {
        let included: HashSet<_> = inputs.iter().map(|input| without_dots(input)).collect();
        // A source may lie beside the IR that was made from it.
        let built: HashSet<_> = listing.shaders.iter().map(|shader| Path::new(&shader.name)).collect();
        paths.retain(|path| {
            let path = Path::new(path);
            !included.contains(path) && !built.contains(path) && !built.contains(&*path.with_extension(""))
        });
    }
    paths
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            other => plain.push(other),
        }
    }
    plain
}

fn remedy(config: &Config, path: &str) -> String {
    match Language::of_path(path) {
        Some(language) if config.languages.contains(&language) => {
            "name the stage as in `x.vert.hlsl` or `x.ps.hlsl`, or set `stage` in spirv.toml".to_owned()
        }
        Some(language) => format!("put `languages = [\"{}\"]` or a `[[front-end]]` in spirv.toml", language.name()),
        None => "clang has no such language or stage, so give spirv.toml a `[[front-end]]`".to_owned(),
    }
}

/// Defines reach nothing if a shader is IR, or if its command lacks `{defines}`.
fn equal_variants<'a>(folder: &'a Path, config: &'a Config, listing: &'a Listing) -> impl Iterator<Item = String> {
    let setup =
        |source: &str| format!("{:?} {:?}", config.front_end(source), config.resolve(&Settings::default(), source));
    listing.shaders.windows(2).filter_map(move |pair| {
        let (file, first) = variants::split(&pair[0].source);
        let (other_file, second) = variants::split(&pair[1].source);
        let (first, second) = first.zip(second).filter(|_| file == other_file)?;
        let file = folder.join(file);
        (setup(&pair[0].source) == setup(&pair[1].source)).then(|| {
            format!(
                "the variants `{first}` and `{second}` of `{}` differ in no setting that reaches it",
                file.display()
            )
        })
    })
}
