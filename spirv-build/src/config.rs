//! Reads `spirv.toml`.

mod layer;
mod pipelines;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use spirv_backend::{Diagnostic, Error, Location};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use self::layer::Layer;
use crate::clang::{Language, Recipe, SourceSettings, Stage};
use crate::pattern::{Pattern, any_matches};
use crate::pipeline::Declaration;
use crate::settings::{self, Resolved, Settings, Value};
use crate::variants;

pub(crate) const FILE_NAME: &str = "spirv.toml";

/// An argument of a `[[front-end]]` that stands for one `-D` for each define.
const DEFINES: &str = "{defines}";

/// What turns one source into IR.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FrontEnd {
    pub command: Vec<String>,
    /// A built-in front end goes on from what its command printed.
    pub recipe: Option<Recipe>,
}

/// A table of `spirv.toml` that applies to some files.
#[derive(Debug)]
struct Scoped<T> {
    files: Vec<Pattern>,
    value: T,
}

impl<T> Scoped<T> {
    fn for_file(&self, path: &str) -> Option<&T> {
        any_matches(&self.files, path).then_some(&self.value)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Config {
    pub include: Option<Vec<Pattern>>,
    pub exclude: Vec<Pattern>,
    pub pipelines: Vec<Declaration>,
    pub link: Vec<Pattern>,
    pub languages: Vec<Language>,
    commands: Vec<Scoped<Vec<String>>>,
    top: Layer,
    overrides: Vec<Scoped<Layer>>,
}

impl Config {
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE_NAME);
        match fs::read(&path) {
            Ok(bytes) => Self::parse(&path.display().to_string(), &spirv_backend::decode_text(&bytes)),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Ok(Self::default())
            }
            Err(error) => Err(crate::cannot("read", &path, error)),
        }
    }

    fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let mut reader = Reader::new(file, text);
        let mut root = reader.document()?;
        let mut config = Self {
            include: reader.patterns(&mut root, "include"),
            exclude: reader.patterns(&mut root, "exclude").unwrap_or_default(),
            link: reader.patterns(&mut root, "link").unwrap_or_default(),
            languages: reader.languages(&mut root),
            top: reader.layer(&mut root),
            ..Self::default()
        };
        for mut table in reader.tables(&mut root, "front-end") {
            reader.require(&table, &["files", "command"]);
            let files = reader.patterns(&mut table, "files").unwrap_or_default();
            config.commands.extend(reader.command(&mut table).map(|value| Scoped { files, value }));
            reader.refuse_rest(table);
        }
        for mut table in reader.tables(&mut root, "override") {
            reader.require(&table, &["files"]);
            let files = reader.patterns(&mut table, "files").unwrap_or_default();
            config.overrides.push(Scoped { files, value: reader.layer(&mut table) });
            reader.refuse_rest(table);
        }
        config.pipelines = reader.pipelines(&mut root);
        reader.refuse_rest(root);
        reader.finish().map(|()| config)
    }

    /// As with overrides, the last entry that matches wins. Any comes before those that are built in.
    pub fn front_end(&self, source: &str) -> Option<FrontEnd> {
        let path = variants::file_of(source);
        let settings = || {
            let mut settings = self.top.source.clone();
            self.later_layers(source).for_each(|layer| settings.apply(&layer.source));
            settings
        };
        if let Some(words) = self.commands.iter().rev().find_map(|command| command.for_file(path)) {
            let fill = |word: &String| if word == DEFINES { settings().define_options() } else { vec![word.clone()] };
            return Some(FrontEnd { command: words.iter().flat_map(fill).collect(), recipe: None });
        }
        let language = Language::of_path(path).filter(|language| self.languages.contains(language))?;
        let settings = settings();
        let stage = if any_matches(&self.link, path) { Some(Stage::Library) } else { settings.stage };
        let recipe = Recipe::new(language, path, SourceSettings { stage, ..settings })?;
        Some(FrontEnd { command: recipe.command(), recipe: Some(recipe) })
    }

    /// The sources that a file, a crate or an entry point stands for: its variants, or else itself.
    pub fn variants_of(&self, path: &str) -> Vec<String> {
        match self.variant_layers(path).filter(|variants| !variants.is_empty()) {
            Some(variants) => variants.keys().map(|name| variants::join(path, Some(name))).collect(),
            None => vec![path.to_owned()],
        }
    }

    fn overrides_of<'a>(&'a self, path: &str) -> impl DoubleEndedIterator<Item = &'a Layer> {
        self.overrides.iter().filter_map(move |layer| layer.for_file(path))
    }

    fn variant_layers(&self, path: &str) -> Option<&BTreeMap<String, Layer>> {
        self.overrides_of(path).rev().chain([&self.top]).find_map(|layer| layer.variants.as_ref())
    }

    /// The overrides that match, and then the variant.
    fn later_layers<'a>(&'a self, source: &str) -> impl Iterator<Item = &'a Layer> {
        let (path, variant) = variants::split(source);
        self.overrides_of(path).chain(variant.and_then(|name| self.variant_layers(path)?.get(name)))
    }

    pub fn override_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.overrides.iter().flat_map(|layer| &layer.files)
    }

    /// Layers the top of the file, the build script's settings, the overrides that match, and the variant.
    pub fn resolve(&self, in_code: &Settings, source: &str) -> Result<Resolved, Error> {
        let later = self.later_layers(source).map(|layer| &layer.settings);
        let mut resolved = Resolved::default();
        for layer in [&self.top.settings, in_code].into_iter().chain(later) {
            resolved.apply(layer).map_err(Diagnostic::new)?;
        }
        Ok(resolved)
    }
}

/// A table from which keys are taken one by one. What is left at the end is unknown.
pub(crate) struct Table<'a> {
    pub entries: DeTable<'a>,
    span: Range<usize>,
    known: Vec<&'static str>,
}

impl<'a> Table<'a> {
    fn of(value: &Spanned<DeValue<'a>>) -> Option<Self> {
        Some(Self { entries: value.get_ref().as_table()?.clone(), span: value.span(), known: Vec::new() })
    }

    pub fn take(&mut self, key: &'static str) -> Option<Spanned<DeValue<'a>>> {
        self.known.push(key);
        self.entries.remove(key)
    }
}

/// Reads on after a mistake, so that one run reports them all.
pub(crate) struct Reader<'a> {
    file: &'a str,
    text: &'a str,
    mistakes: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, text, mistakes: Vec::new() }
    }

    pub fn document(&self) -> Result<Table<'a>, Error> {
        match DeTable::parse(self.text) {
            Ok(root) => Ok(Table { span: root.span(), entries: root.into_inner(), known: Vec::new() }),
            Err(error) => {
                let span = error.span().unwrap_or_default();
                let mut message = format!("invalid TOML: {}", error.message());
                // Pasted text brings spaces and quotes that look like the right ones.
                let from_fault = self.text.get(span.start..).unwrap_or_default();
                if let Some(c) = from_fault.chars().next().filter(|c| !c.is_ascii()) {
                    message += &format!("; found U+{:04X}, which is not ASCII", u32::from(c));
                }
                Err(Diagnostic::new(message).at(Location::new(self.file, self.text, span)).into())
            }
        }
    }

    fn finish(mut self) -> Result<(), Error> {
        self.mistakes.sort_by_key(|mistake| mistake.location.as_ref().map(|at| (at.line, at.column)));
        crate::error_of(self.mistakes).map_or(Ok(()), Err)
    }

    fn report(&mut self, span: Range<usize>, diagnostic: Diagnostic) {
        self.mistakes.push(diagnostic.at(Location::new(self.file, self.text, span)));
    }

    fn check<T>(&mut self, span: Range<usize>, result: Result<T, String>) -> Option<T> {
        result.map_err(|message| self.report(span, Diagnostic::new(message))).ok()
    }

    fn require(&mut self, table: &Table, keys: &[&str]) {
        for key in keys.iter().filter(|key| !table.entries.contains_key(**key)) {
            self.report(table.span.clone(), Diagnostic::new(format!("this table lacks `{key}`")));
        }
    }

    fn refuse_rest(&mut self, table: Table) {
        for key in table.entries.keys() {
            let help = format!("the keys here are `{}`", table.known.join("`, `"));
            self.report(key.span(), Diagnostic::new(format!("unknown key `{}`", key.get_ref())).help(help));
        }
    }

    pub fn settings(&mut self, table: &mut Table) -> Settings {
        let mut settings = Settings::default();
        for key in settings::KEYS.iter().map(|key| key.name) {
            let Some(item) = table.take(key) else { continue };
            let value = match item.get_ref() {
                DeValue::Boolean(flag) => Some(Value::Flag(*flag)),
                DeValue::String(text) => Some(Value::Text(text.to_string())),
                other => strings(other).map(Value::List),
            };
            let value = value.ok_or_else(|| settings::wrong_type(key));
            let checked = value.and_then(|value| Resolved::default().set(key, &value).map(|()| value));
            if let Some(value) = self.check(item.span(), checked) {
                settings.set(key, value);
            }
        }
        settings
    }

    /// One pattern, or a list of them.
    fn patterns(&mut self, table: &mut Table, key: &'static str) -> Option<Vec<Pattern>> {
        let value = table.take(key)?;
        let items = value.get_ref().as_array().map_or(std::slice::from_ref(&value), |items| items);
        let patterns = items.iter().filter_map(|item| {
            let text = item.get_ref().as_str().ok_or_else(|| format!("`{key}` takes patterns such as [\"*.ll\"]"));
            self.check(item.span(), text.and_then(Pattern::new))
        });
        Some(patterns.collect())
    }

    fn command(&mut self, table: &mut Table) -> Option<Vec<String>> {
        let value = table.take("command")?;
        let command = match strings(value.get_ref()) {
            Some(words) if words.iter().skip(1).any(|word| word.contains("{input}")) => Ok(words),
            Some(_) => Err("`command` needs a program, and `{input}` among its arguments".to_owned()),
            None => Err("`command` takes a list such as [\"clang\", \"{input}\"]; no shell reads it".to_owned()),
        };
        self.check(value.span(), command)
    }

    fn tables(&mut self, table: &mut Table<'a>, key: &'static str) -> Vec<Table<'a>> {
        let Some(value) = table.take(key) else { return Vec::new() };
        let tables = value.get_ref().as_array().and_then(|items| items.iter().map(Table::of).collect());
        let tables = tables.ok_or_else(|| format!("each `{key}` is a table under the heading `[[{key}]]`"));
        self.check(value.span(), tables).unwrap_or_default()
    }
}

fn strings(value: &DeValue) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|item| item.get_ref().as_str().map(str::to_owned)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overrides_beat_the_build_script_which_beats_the_top_of_the_file() {
        let text = "target = 'vulkan1.1'\nline-info = true\n[[override]]\nfiles = 'new/'\ntarget = 'vulkan1.4'";
        let config = Config::parse(FILE_NAME, text).unwrap();
        let in_code = Settings(vec![("target", Value::Text("vulkan1.2".into()))]);
        let target = |settings, path| config.resolve(settings, path).unwrap().options.target.unwrap().to_string();
        let none = Settings::default();
        assert_eq!(target(&none, "a.ll"), "vulkan1.1");
        assert_eq!(target(&in_code, "a.ll"), "vulkan1.2");
        assert_eq!(target(&in_code, "new/a.ll"), "vulkan1.4");
        assert!(config.resolve(&in_code, "new/a.ll").unwrap().options.line_info);
    }

    #[test]
    fn each_mistake_has_its_position() {
        for (text, line, column, message) in [
            ("\ndebug_names = true", 2, 1, "unknown key `debug_names`"),
            ("debug-names = 'no'", 1, 15, "`debug-names` takes true or false"),
            ("target = 1.2", 1, 10, "`target` takes a string"),
            ("target = 'metal'", 1, 10, "metal"),
            ("allowed-capabilities = ['Float17']", 1, 24, "`Float17` is not a SPIR-V capability"),
            ("exclude = ['a', 'b\\c']", 1, 17, "separate folders with `/`"),
            ("[override]\nfiles = 'a'", 1, 1, "`[[override]]`"),
            ("[[override]]\nline-info = true", 1, 1, "lacks `files`"),
            ("[[override]]\nfiles = 'a'\nlink = 'b'", 3, 1, "unknown key `link`"),
            ("[[front-end]]\nfiles = 'a'\ncommand = 'cc {input}'", 3, 11, "no shell"),
            ("[[front-end]]\nfiles = 'a'\ncommand = []", 3, 11, "needs a program"),
            ("[[pipeline]]\nname = 'a'", 1, 1, "lacks `stages`"),
            ("[[pipeline]]\nname = 'a'\nstages = ['b', 1]", 3, 16, "expected a shader's name"),
            ("[[pipeline]]\nname = 'a'\nstages = [{ shader = 'b', entry = 'c' }]", 3, 27, "unknown key `entry`"),
            ("pipeline = [{ name = 'a b', stages = [] },\n{ name = 'aB', stages = [] }]", 2, 10, "line 1 is"),
            ("languages = ['glsl']", 1, 13, "\"hlsl\" and \"opencl-c\""),
            ("defines = ['A', '']", 1, 11, "`defines` takes a list"),
            ("binding-shifts = { t = -1 }", 1, 24, "not negative"),
            ("binding-shifts = { x = 1 }", 1, 20, "unknown key `x`"),
            ("variants.'a/b' = {}", 1, 10, "a variant's name"),
            ("variants.a = ['A']", 1, 14, "a variant is a table"),
            ("variants.a = { variants = {} }", 1, 16, "unknown key `variants`"),
            ("target = vulkan1.2", 1, 10, "invalid TOML"),
            ("target =\u{a0}'vulkan1.2'", 1, 9, "found U+00A0"),
            ("target = “vulkan1.2”", 1, 10, "found U+201C"),
        ] {
            let error = Config::parse(FILE_NAME, text).unwrap_err();
            let [diagnostic] = &error.diagnostics[..] else { panic!("{error}") };
            let location = diagnostic.location.as_ref().unwrap();
            assert_eq!((location.line, location.column), (line, column), "{error}");
            assert!(diagnostic.message.contains(message), "{error}");
        }
    }
}
