//! Reads the `[[pipeline]]` tables.

use spirv_backend::Location;
use toml::Spanned;
use toml::de::DeValue;

use super::{Reader, Table};
use crate::names::snake_case;
use crate::pipeline::{Choice, Declaration, Word};

type Item<'a> = Spanned<DeValue<'a>>;

impl<'a> Reader<'a> {
    pub(super) fn pipelines(&mut self, root: &mut Table<'a>) -> Vec<Declaration> {
        let mut pipelines = Vec::new();
        for mut table in self.tables(root, "pipeline") {
            self.require(&table, &["name", "stages"]);
            let name = table.take("name").and_then(|item| self.pipeline_name(&item, &pipelines));
            let stages = self.list(&mut table, "stages").iter().filter_map(|item| self.choice(item)).collect();
            let inputs = self.list(&mut table, "per-instance");
            let per_instance = inputs.iter().filter_map(|item| self.word(item, "an input's name")).collect();
            self.refuse_rest(table);
            pipelines.extend(name.map(|name| Declaration { name, stages, per_instance }));
        }
        pipelines
    }

    fn pipeline_name(&mut self, item: &Item, earlier: &[Declaration]) -> Option<Word> {
        let name = self.word(item, "a pipeline's name")?;
        let module = snake_case(&name.text);
        let unique = match earlier.iter().find(|other| snake_case(&other.name.text) == module) {
            Some(other) => Err(format!("the pipeline at line {} is `pipelines::{module}` too", other.name.at.line)),
            None => Ok(name),
        };
        self.check(item.span(), unique)
    }

    fn choice(&mut self, item: &Item<'a>) -> Option<Choice> {
        let Some(mut table) = Table::of(item) else {
            return Some(Choice { shader: self.word(item, "a shader's name")?, entry_point: None });
        };
        self.require(&table, &["shader"]);
        let shader = table.take("shader").and_then(|item| self.word(&item, "a shader's name"));
        let entry_point = table.take("entry-point").and_then(|item| self.word(&item, "an entry point's name"));
        self.refuse_rest(table);
        Some(Choice { shader: shader?, entry_point })
    }

    /// One item, or a list of them.
    fn list(&mut self, table: &mut Table<'a>, key: &'static str) -> Vec<Item<'a>> {
        let Some(value) = table.take(key) else { return Vec::new() };
        value.get_ref().as_array().map_or_else(|| vec![value.clone()], |items| items.to_vec())
    }

    fn word(&mut self, item: &Item, what: &str) -> Option<Word> {
        let text = item.get_ref().as_str().ok_or_else(|| format!("expected {what}, in quotes"));
        let text = self.check(item.span(), text)?.to_owned();
        Some(Word { text, at: Location::new(self.file, self.text, item.span()) })
    }
}
