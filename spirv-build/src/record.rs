//! What a build script leaves in `OUT_DIR` for the watcher, which cannot see the script's code.

use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};

use crate::config::Reader;
use crate::settings::{Settings, quote};

/// How a build script last compiled one folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The shader folder, from the package's folder.
    pub folder: PathBuf,
    /// Whether cargo's profile inherits from `release`.
    pub release: bool,
    /// The [`compiler`](crate::engine::compiler) that the script used.
    pub compiler: String,
    /// A digest that changes when the interface of any shader does.
    pub interfaces: String,
    /// The settings that the script made in code.
    pub settings: Settings,
}

impl Record {
    /// The extension of the folders in `OUT_DIR` that hold a record.
    pub const FOLDER_EXTENSION: &str = "spirv";

    /// Where the record lies in such a folder.
    pub fn path(output: &Path) -> PathBuf {
        output.join(crate::engine::CACHE).join("record.toml")
    }

    /// The record in `output`, unless it is missing or damaged.
    pub fn read(output: &Path) -> Option<Self> {
        let text = fs::read_to_string(Self::path(output)).ok()?;
        let mut reader = Reader::new("", &text);
        let mut table = reader.document().ok()?;
        let release = table.take("release")?.get_ref().as_bool()?;
        let settings = reader.settings(&mut table);
        let mut text = |key| Some(table.take(key)?.get_ref().as_str()?.to_owned());
        let folder = text("folder")?.into();
        Some(Self { folder, release, compiler: text("compiler")?, interfaces: text("interfaces")?, settings })
    }
}

/// The settings come first, so that a truncated record lacks a key that [`Record::read`] requires.
impl Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (key, value) in &self.settings.0 {
            writeln!(f, "{key} = {value}")?;
        }
        writeln!(f, "folder = {}\nrelease = {}", quote(&self.folder.to_string_lossy()), self.release)?;
        writeln!(f, "compiler = {}\ninterfaces = {}", quote(&self.compiler), quote(&self.interfaces))
    }
}

/// Where the watcher publishes `folder` by default, and so where generated code looks: a path from `package`.
///
/// Both paths must be canonical.
pub fn watch_dir(package: &Path, folder: &Path) -> String {
    let inside = folder.strip_prefix(package).ok().filter(|inside| inside.file_name().is_some());
    let path = inside.unwrap_or(Path::new(folder.file_name().unwrap_or("shaders".as_ref())));
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    format!("target/spirv-watch/{}", names.join("+"))
}
