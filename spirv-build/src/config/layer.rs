//! The settings that stand at the top of `spirv.toml`, in an override, or in a variant.

use std::collections::BTreeMap;

use spirv_backend::Diagnostic;
use toml::de::DeValue;

use super::{Reader, Table, strings};
use crate::clang::{Language, SourceSettings, Stage};
use crate::settings::Settings;
use crate::variants;

#[derive(Debug, Default)]
pub(super) struct Layer {
    pub settings: Settings,
    pub source: SourceSettings,
    /// By name. A variant has none of its own.
    pub variants: Option<BTreeMap<String, Layer>>,
}

/// One string, or a list of them.
fn one_or_more(value: &DeValue) -> Option<Vec<String>> {
    value.as_str().map(|text| vec![text.to_owned()]).or_else(|| strings(value))
}

/// An empty one would make an option such as `-I` swallow the next.
fn words(value: &DeValue) -> Option<Vec<String>> {
    one_or_more(value).filter(|words| words.iter().all(|word| !word.is_empty()))
}

fn number(value: &DeValue) -> Option<u32> {
    value.as_integer().and_then(|integer| u32::from_str_radix(integer.as_str(), integer.radix()).ok())
}

impl<'a> Reader<'a> {
    pub(super) fn layer(&mut self, table: &mut Table<'a>) -> Layer {
        Layer { settings: self.settings(table), source: self.source_settings(table), variants: self.variants(table) }
    }

    pub(super) fn languages(&mut self, table: &mut Table) -> Vec<Language> {
        let read = |value: &DeValue| one_or_more(value)?.iter().map(|name| Language::parse(name)).collect();
        self.value(table, "languages", "a list of \"hlsl\" and \"opencl-c\"", read).unwrap_or_default()
    }

    fn source_settings(&mut self, table: &mut Table<'a>) -> SourceSettings {
        let program = |value: &DeValue| value.as_str().filter(|name| !name.is_empty()).map(str::to_owned);
        let stage = |value: &DeValue| Stage::parse(value.as_str()?);
        let names = |value: &DeValue| words(value).filter(|names| !names.is_empty());
        SourceSettings {
            defines: self.word_list(table, "defines", "[\"SHADOWS\", \"LIGHTS=4\"]"),
            include_folders: self.word_list(table, "include-folders", "[\"../common\"]"),
            stage: self.value(table, "stage", "\"vertex\", \"fragment\" or \"compute\"", stage),
            entry_points: self.value(table, "entry-point", "a function's name, or a list of them", names),
            binding_shifts: self.binding_shifts(table),
            has_16_bit_types: self.value(table, "16-bit-types", "true or false", |value| value.as_bool()),
            clang: self.value(table, "clang", "the program's name or path", program),
            clang_arguments: self.word_list(table, "clang-arguments", "[\"-Werror\"]"),
        }
    }

    fn binding_shifts(&mut self, table: &mut Table<'a>) -> BTreeMap<char, u32> {
        let mut shifts = BTreeMap::new();
        if let Some(mut registers) = self.table(table, "binding-shifts", "{ t = 100, s = 200 }") {
            for letter in ["b", "t", "s", "u"] {
                let shift = self.value(&mut registers, letter, "a number that is not negative", number);
                shifts.extend(letter.chars().zip(shift));
            }
            self.refuse_rest(registers);
        }
        shifts
    }

    fn variants(&mut self, table: &mut Table<'a>) -> Option<BTreeMap<String, Layer>> {
        let named = self.table(table, "variants", "{ plain = {}, shadows = { defines = [\"SHADOWS\"] } }")?;
        let mut variants = BTreeMap::new();
        for (name, value) in &named.entries {
            self.check(name.span(), variants::check_name(name.get_ref()));
            let Some(mut table) = Table::of(value) else {
                self.report(value.span(), Diagnostic::new("a variant is a table such as { defines = [\"SHADOWS\"] }"));
                continue;
            };
            let settings = self.settings(&mut table);
            let source = self.source_settings(&mut table);
            self.refuse_rest(table);
            variants.insert(name.get_ref().to_string(), Layer { settings, source, variants: None });
        }
        Some(variants)
    }

    fn word_list(&mut self, table: &mut Table, key: &'static str, example: &str) -> Vec<String> {
        self.value(table, key, &format!("a list such as {example}"), words).unwrap_or_default()
    }

    fn table(&mut self, table: &mut Table<'a>, key: &'static str, example: &str) -> Option<Table<'a>> {
        let value = table.take(key)?;
        self.check(value.span(), Table::of(&value).ok_or_else(|| format!("`{key}` takes a table such as {example}")))
    }

    /// `read` gives nothing for a value that is not as `expected`.
    fn value<T>(
        &mut self,
        table: &mut Table,
        key: &'static str,
        expected: &str,
        read: impl Fn(&DeValue) -> Option<T>,
    ) -> Option<T> {
        let value = table.take(key)?;
        self.check(value.span(), read(value.get_ref()).ok_or_else(|| format!("`{key}` takes {expected}")))
    }
}
