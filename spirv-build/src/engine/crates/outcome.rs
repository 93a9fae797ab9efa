//! What the build of a shader crate came to, and its form in the journal.

use std::path::PathBuf;

use spirv_backend::Error;

use super::inputs::Inputs;

#[derive(Clone, Default)]
pub(super) struct Outcome {
    pub inputs: Inputs,
    /// The shader crate's come first. Each crate has a folder.
    pub ir_files: Vec<PathBuf>,
    /// Changes whenever one of those may have.
    pub digest: String,
    /// Changes whenever a symbol comes, goes, or moves to another of those.
    pub symbols: String,
    /// Such as `sky::post::main_fs`.
    pub entry_points: Vec<String>,
    /// As rustc shows them, in colour.
    pub warnings: Vec<String>,
    /// Whether a local package has a build script. Only cargo knows all that such a script depends on.
    pub is_scripted: bool,
    /// Set if cargo failed. Such an outcome has only its inputs, and is not journalled.
    pub rejection: Option<Rejection>,
}

#[derive(Clone)]
pub(super) struct Rejection {
    pub error: Error,
    /// What cargo would have shown, in colour.
    pub transcript: String,
}

impl Outcome {
    pub fn to_fields(&self) -> Vec<String> {
        let mut fields = vec![format!("digest {}", self.digest), format!("scripted {}", self.is_scripted)];
        fields.push(format!("symbols {}", self.symbols));
        fields.extend(self.inputs.packages.iter().map(|path| format!("package {}", path.display())));
        fields.extend(self.inputs.sources.iter().map(|path| format!("source {}", path.display())));
        fields.extend(self.inputs.variables.iter().map(|name| format!("variable {name}")));
        fields.extend(self.ir_files.iter().map(|path| format!("ir {}", path.display())));
        fields.extend(self.entry_points.iter().map(|path| format!("entry {path}")));
        fields.extend(self.warnings.iter().map(|text| format!("warning {}", text.replace('\0', "\u{fffd}"))));
        fields
    }

    pub fn from_fields(fields: &[String]) -> Self {
        let mut outcome = Self::default();
        for (tag, value) in fields.iter().filter_map(|field| field.split_once(' ')) {
            match tag {
                "digest" => outcome.digest = value.into(),
                "symbols" => outcome.symbols = value.into(),
                "scripted" => outcome.is_scripted = value == "true",
                "package" => drop(outcome.inputs.packages.insert(value.into())),
                "source" => drop(outcome.inputs.sources.insert(value.into())),
                "variable" => drop(outcome.inputs.variables.insert(value.into())),
                "ir" => outcome.ir_files.push(value.into()),
                "entry" => outcome.entry_points.push(value.into()),
                "warning" => outcome.warnings.push(value.into()),
                _ => {}
            }
        }
        outcome
    }
}
