//! Finds the inputs that a depfile leaves out.
//!
//! A depfile lists the headers that were found. For `clang @flags.txt k.cl`, where `flags.txt` holds `-Ia -Ib` and the
//! depfile lists `b/v.h`, the result also depends on clang, on `flags.txt`, and on there being no `a/v.h` or `v.h`.
//! A wrong guess costs at most a needless run, so whatever may be an input is taken for one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use spirv_backend::MAX_SOURCE_BYTES;

use super::command::Program;
use super::inputs::Inputs;
use super::words;

/// The variables from which clang and gcc take folders to search.
const SEARCH_VARIABLES: [&str; 5] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "OBJC_INCLUDE_PATH", "INCLUDE"];
/// The others that bear on what they print, or on which of them runs.
const OTHER_VARIABLES: [&str; 5] =
    ["CCC_OVERRIDE_OPTIONS", "CLANG_NO_DEFAULT_CONFIG", "PATH", "SDKROOT", "SOURCE_DATE_EPOCH"];

/// A larger file is a program or data, and is not searched for words.
const LARGEST_SCRIPT: u64 = 1 << 20;
/// Beyond this many places to look, checking them would cost about as much as running the front end.
const MOST_LOOKUPS: usize = 10_000;

pub(super) struct Survey<'a> {
    root: &'a Path,
    source: &'a str,
    inputs: Inputs,
    /// The files that the command names, itself or through the options in such files.
    pub named: BTreeSet<String>,
    /// The files whose words have been or will be read.
    scripts: BTreeSet<String>,
    unread_scripts: Vec<String>,
    /// Where the front end may look for a name.
    folders: BTreeSet<PathBuf>,
    /// What it may look for in each of those.
    names: BTreeSet<PathBuf>,
}

impl<'a> Survey<'a> {
    /// Starts with what is known before a run.
    pub fn of_command(root: &'a Path, source: &'a str, program: &Program, arguments: &[String]) -> Self {
        let variables = SEARCH_VARIABLES.iter().chain(&OTHER_VARIABLES).map(|&name| name.to_owned()).collect();
        let mut survey = Self {
            root,
            source,
            inputs: Inputs { reported: [source.to_owned()].into(), variables, ..Inputs::default() },
            named: BTreeSet::new(),
            scripts: BTreeSet::new(),
            unread_scripts: Vec::new(),
            folders: [PathBuf::new(), folder_of(source).to_owned()].into(),
            names: BTreeSet::new(),
        };
        for list in SEARCH_VARIABLES.iter().filter_map(env::var_os) {
            env::split_paths(&list).for_each(|folder| survey.add_folder(&folder));
        }
        program.tried.iter().for_each(|path| survey.add_path(path, true));
        for argument in arguments {
            survey.add_word(argument, Path::new(""), true);
            // One with spaces may be a script, as after `sh -c`.
            if argument.contains(char::is_whitespace) && !root.join(argument).exists() {
                survey.add_script(argument, Path::new(""), true);
            }
        }
        while let Some(script) = survey.unread_scripts.pop() {
            let is_named = survey.named.contains(&script);
            if let Some(text) = survey.read(&script, LARGEST_SCRIPT).filter(|text| !text.contains('\0')) {
                survey.add_script(&text, folder_of(&script), is_named);
            }
        }
        survey
    }

    fn read(&self, path: &str, limit: u64) -> Option<String> {
        let path = self.root.join(path);
        fs::metadata(&path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= limit)?;
        Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
    }

    /// In a file that is not named only options count, or a log would make inputs of all that it mentions.
    fn add_script(&mut self, text: &str, folder: &Path, is_named: bool) {
        let mut follows_option = false;
        let mut seen = BTreeSet::new();
        for word in words::split(text) {
            let is_argument = follows_option || words::is_option(&word);
            follows_option = words::is_option(&word);
            if !(is_argument || is_named) || !seen.insert((word.clone(), is_argument)) {
                continue;
            }
            self.add_word(&word, folder, is_argument);
            if !words::is_option(&word) && !word.contains('/') {
                let program = Program::locate(self.root, &word).path;
                self.inputs.suspected.extend(program.is_absolute().then(|| program.to_string_lossy().into_owned()));
            }
        }
        if is_named {
            self.inputs.variables.extend(words::variables(text).map(str::to_owned));
        }
    }

    /// A path in a file may start at that file's `folder`, as in clang's configuration files.
    fn add_word(&mut self, word: &str, folder: &Path, is_argument: bool) {
        for (index, part) in words::possible_paths(word).into_iter().enumerate() {
            let may_appear = words::is_like_a_path(part) || index == 0 && is_argument;
            for path in BTreeSet::from([PathBuf::from(part), folder.join(part)]) {
                if may_appear || self.root.join(&path).exists() {
                    self.add_path(&path, is_argument);
                }
            }
        }
    }

    fn add_path(&mut self, path: &Path, is_argument: bool) {
        let text = path.to_string_lossy().into_owned();
        if text.trim_start_matches("./") == self.source {
            return;
        }
        match fs::metadata(self.root.join(path)) {
            Ok(metadata) if metadata.is_file() => {
                let is_newly_named = is_argument && self.named.insert(text.clone());
                if self.scripts.insert(text.clone()) || is_newly_named {
                    self.unread_scripts.push(text.clone());
                }
            }
            Ok(metadata) if metadata.is_dir() && is_argument => self.add_folder(path),
            Ok(_) => return,
            Err(_) => {}
        }
        self.inputs.suspected.insert(text);
    }

    fn add_folder(&mut self, folder: &Path) {
        self.folders.insert(folder.to_owned());
    }

    /// Adds what the depfile lists, and each name by which a search may have found it.
    pub fn add_includes(&mut self, includes: &[String]) {
        includes.iter().for_each(|include| self.add_folder(folder_of(include)));
        let real = |folder: &Path| self.root.join(folder).canonicalize().ok();
        let searched: BTreeSet<_> = self.folders.iter().filter_map(|folder| real(folder)).collect();
        for include in includes.iter().filter(|include| include.trim_start_matches("./") != self.source) {
            let include = Path::new(include);
            let is_searched = |folder: &&Path| real(folder).is_some_and(|folder| searched.contains(&folder));
            let starts = include.ancestors().skip(1).filter(is_searched);
            self.names.extend(starts.filter_map(|start| include.strip_prefix(start).ok()).map(Path::to_owned));
        }
        self.inputs.reported.extend(includes.iter().cloned());
        for path in &self.inputs.reported {
            // One that cannot be read has a name which the depfile's syntax has garbled, or is too large.
            match self.read(path, MAX_SOURCE_BYTES as u64).as_deref().and_then(words::tested_files) {
                Some(names) => self.names.extend(names.into_iter().map(PathBuf::from)),
                None => self.inputs.is_partial = true,
            }
        }
    }

    /// Without a full depfile, the source and the front end's messages are the best hint of what it looked for.
    pub fn add_hints(&mut self, messages: &str) {
        self.inputs.is_partial = true;
        let source = self.read(self.source, LARGEST_SCRIPT).unwrap_or_default();
        self.names.extend(paths_in(&source));
        for path in paths_in(messages) {
            // An include that failed was also looked for beside the file that has it.
            if self.root.join(&path).is_file() {
                self.folders.extend(path.parent().map(Path::to_owned));
            }
            self.names.insert(path);
        }
    }

    pub fn finish(mut self) -> Inputs {
        self.inputs.is_partial |= self.names.len() * self.folders.len() > MOST_LOOKUPS;
        let lookups = self.names.iter().flat_map(|name| self.folders.iter().map(move |folder| folder.join(name)));
        // A device or a folder with such a name is not what the front end was looking for.
        let lookups = lookups.take(MOST_LOOKUPS).filter(|path| {
            let path = self.root.join(path);
            path.is_file() || !path.exists()
        });
        let paths = self.folders.iter().cloned().chain(lookups);
        for path in paths.filter(|path| !path.as_os_str().is_empty()) {
            self.inputs.is_partial |= path.to_str().is_none();
            self.inputs.suspected.insert(path.to_string_lossy().into_owned());
        }
        self.inputs
    }
}

/// Messages put a line number after a path.
fn paths_in(text: &str) -> Vec<PathBuf> {
    let words = words::split(text);
    words.iter().flat_map(|word| word.split(':')).filter(|part| words::is_like_a_path(part)).map(Into::into).collect()
}

fn folder_of(path: &str) -> &Path {
    Path::new(path).parent().unwrap_or(Path::new(""))
}
