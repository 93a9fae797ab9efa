//! Finds the entry point, and gives it a form that clang takes.

use std::fmt::Write;
use std::ops::Range;

use super::tokens::Tokens;
use crate::clang::{SourceSettings, Stage};

const DIRECTIONS: [&str; 3] = ["in", "out", "inout"];

/// A function's definition.
pub(super) struct Function<'a> {
    pub name: &'a str,
    /// The positions of its name, of the bracket that ends its parameters, and of the one that starts its body.
    at: usize,
    close: usize,
    body: usize,
}

pub(super) fn find<'a>(
    tokens: &Tokens<'a>,
    stage: Stage,
    settings: &SourceSettings,
) -> Result<Option<Function<'a>>, String> {
    let customary = match stage {
        Stage::Vertex => "VSMain",
        Stage::Fragment => "PSMain",
        Stage::Compute => "CSMain",
        Stage::Library => return Ok(None),
    };
    let names = settings.entry_points.clone().unwrap_or_else(|| vec!["main".into(), customary.into()]);
    let defined = |name: &String| {
        let mut mentions = tokens.positions().filter(|&at| tokens.starts_with(at, &[name, "("]));
        mentions.find_map(|at| Function::defined_at(tokens, at))
    };
    names.iter().find_map(defined).map(Some).ok_or_else(|| {
        format!("error: there is no function `{}`\nhelp: name one as `entry-point` in spirv.toml", names.join("` or `"))
    })
}

/// Removes the attributes that clang would refuse, and tells whether the entry point has `[earlydepthstencil]`.
///
/// A source may have the entry points of several stages. The others become ordinary functions.
pub(super) fn take_attributes(tokens: &mut Tokens, entry_point: Option<&Function>) -> bool {
    let head = entry_point.map(|function| tokens.statement_start(function.at)..function.at).unwrap_or_default();
    let mut has_early_tests = false;
    for at in tokens.positions() {
        let is_early_tests = tokens.starts_with(at, &["[", "earlydepthstencil", "]"]);
        has_early_tests |= is_early_tests && head.contains(&at);
        if is_early_tests || tokens.starts_with(at, &["[", "shader", "("]) {
            tokens.remove(at..tokens.closing(at).map_or(at, |close| close + 1));
        }
    }
    has_early_tests
}

impl<'a> Function<'a> {
    fn defined_at(tokens: &Tokens<'a>, at: usize) -> Option<Self> {
        // With a bracket missing, clang has the better message.
        let close = tokens.closing(at + 1).unwrap_or(at + 1);
        let body = (close..tokens.len()).find(|&next| matches!(tokens.text(next), "{" | ";"))?;
        (tokens.text(body) == "{").then_some(Self { name: tokens.text(at), at, close, body })
    }

    /// clang takes an `out` parameter for an input. So if there is one, this renames the function, and gives the text of
    /// an entry point that calls it and returns all its outputs, the result first.
    pub fn wrap(&self, tokens: &mut Tokens) -> Option<String> {
        let parameters: Vec<_> = tokens.items(self.at + 2..self.close).into_iter().map(Parameter).collect();
        parameters.iter().find(|parameter| parameter.is_output(tokens))?;
        let name = self.name;
        let mut inputs = Vec::new();
        let mut arguments = Vec::new();
        let mut members = String::new();
        let mut copies = String::new();
        for parameter in &parameters {
            let variable = parameter.name(tokens)?;
            if parameter.is_input(tokens) {
                inputs.push(parameter.declaration(tokens));
            }
            if !parameter.is_output(tokens) {
                arguments.push(variable.to_owned());
                continue;
            }
            if parameter.is_input(tokens) {
                let _ = write!(copies, "__outputs.{variable} = {variable}; ");
            }
            let _ = write!(members, "{}; ", parameter.declaration(tokens));
            arguments.push(format!("__outputs.{variable}"));
        }
        let mut call = format!("__{name}({})", arguments.join(", "));
        let start = tokens.statement_start(self.at);
        let result = (start..self.at).rfind(|&at| tokens.text(at) == "]").map_or(start, |at| at + 1)..self.at;
        if tokens.text_before(self.at) != "void" {
            members =
                format!("{} __result {}; {members}", tokens.spell(result), tokens.spell(self.close + 1..self.body));
            call = format!("__outputs.__result = {call}");
        }
        for at in tokens.positions() {
            if tokens.starts_with(at, &[name, "("]) {
                tokens.replace(at, format!("__{name}"));
            }
        }
        let marker = tokens.line_marker(self.at);
        let inputs = inputs.join(", ");
        Some(format!(
            "\n{marker}\nstruct __Outputs {{ {members}}}; \
            __Outputs {name}({inputs}) {{ __Outputs __outputs; {copies}{call}; return __outputs; }}\n"
        ))
    }
}

struct Parameter(Range<usize>);

impl Parameter {
    fn has(&self, tokens: &Tokens, word: &str) -> bool {
        self.0.clone().any(|at| tokens.text(at) == word)
    }

    fn is_output(&self, tokens: &Tokens) -> bool {
        self.has(tokens, "out") || self.has(tokens, "inout")
    }

    fn is_input(&self, tokens: &Tokens) -> bool {
        self.has(tokens, "in") || !self.has(tokens, "out")
    }

    fn name<'a>(&self, tokens: &Tokens<'a>) -> Option<&'a str> {
        let ends_name = |at| match tokens.text(at) {
            "[" => tokens.text(at + 1) != "[",
            ":" => tokens.text(at + 1) != ":",
            _ => at == self.0.end,
        };
        self.0.clone().find(|&at| tokens.is_name(at) && ends_name(at + 1)).map(|at| tokens.text(at))
    }

    /// Without its direction.
    fn declaration(&self, tokens: &Tokens) -> String {
        tokens.spell(self.0.clone().filter(|&at| !DIRECTIONS.contains(&tokens.text(at))))
    }
}
