//! What the result of a front end depends on.

use std::collections::BTreeSet;

/// Paths are from the shader folder, or absolute.
#[derive(Clone, Default)]
pub(super) struct Inputs {
    /// The source, and what the depfile lists.
    pub reported: BTreeSet<String>,
    /// Other paths that the front end may have read or looked for. They need not exist.
    pub suspected: BTreeSet<String>,
    /// Files that the front end itself writes, such as a log. They are no inputs.
    pub written: BTreeSet<String>,
    /// The environment variables that it is known to read.
    pub variables: BTreeSet<String>,
    /// Whether anything else may matter.
    pub is_partial: bool,
}

const PARTIAL: &str = "?";
/// The first character of each field in the journal, in the order of [`Inputs::sets`].
const TAGS: [char; 4] = ['r', 's', 'w', 'v'];

impl Inputs {
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.reported.union(&self.suspected).filter(|path| !self.written.contains(*path))
    }

    fn sets(&mut self) -> [&mut BTreeSet<String>; 4] {
        [&mut self.reported, &mut self.suspected, &mut self.written, &mut self.variables]
    }

    pub fn into_fields(mut self) -> Vec<String> {
        let mut fields = Vec::from_iter(self.is_partial.then(|| PARTIAL.to_owned()));
        for (tag, set) in TAGS.into_iter().zip(self.sets()) {
            fields.extend(set.iter().map(|item| format!("{tag}{item}")));
        }
        fields
    }

    pub fn from_fields(fields: &[String]) -> Self {
        let mut inputs = Self { is_partial: fields.iter().any(|field| field == PARTIAL), ..Self::default() };
        for (tag, set) in TAGS.into_iter().zip(inputs.sets()) {
            set.extend(fields.iter().filter_map(|field| field.strip_prefix(tag)).map(str::to_owned));
        }
        inputs
    }
}
