//! The settings that apply to a shader. `spirv.toml`, its overrides and [`Build`](crate::Build) all spell them alike.

use std::fmt::{self, Display, Write};

use spirv_backend::Options;

pub(crate) struct Key {
    pub name: &'static str,
    /// Its values, as an error describes them.
    takes: &'static str,
}

pub(crate) const KEYS: &[Key] = &[
    Key { name: "target", takes: "a string such as \"vulkan1.2\"" },
    Key { name: "debug-names", takes: "true or false" },
    Key { name: "line-info", takes: "true or false" },
    Key { name: "maximal-reconvergence", takes: "true or false" },
    Key { name: "fast-math", takes: "true or false" },
    Key { name: "print-panics", takes: "true or false" },
    Key { name: "allowed-capabilities", takes: "a list of SPIR-V capabilities such as [\"Float16\"]" },
    Key { name: "spirv-val", takes: "true, false or the program's path" },
    Key { name: "features", takes: "a list of cargo features such as [\"shadows\"]" },
    Key { name: "default-features", takes: "true or false" },
    Key { name: "overflow-checks", takes: "true or false" },
    Key { name: "debug-assertions", takes: "true or false" },
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Flag(bool),
    Text(String),
    List(Vec<String>),
}

/// Displays as TOML.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Text(text) => f.write_str(&quote(text)),
            Self::List(items) => write!(f, "[{}]", items.iter().map(|item| quote(item)).collect::<Vec<_>>().join(", ")),
        }
    }
}

/// A TOML string.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if c == '"' || c == '\\' || c.is_control() {
            let _ = write!(quoted, "\\u{:04x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

/// Settings from one place, such as the calls that a build script makes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings(pub(crate) Vec<(&'static str, Value)>);

impl Settings {
    pub(crate) fn set(&mut self, key: &'static str, value: Value) {
        self.0.retain(|(other, _)| *other != key);
        self.0.push((key, value));
    }

    /// Those that shape a module, on one line.
    pub(crate) fn describe(&self) -> String {
        let shaping = self.0.iter().filter(|(key, _)| *key != "spirv-val");
        format!("{{{}}}", shaping.map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", "))
    }
}

/// What the layers of settings come to for one shader.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resolved {
    pub options: Options,
    pub spirv_val: Option<String>,
    pub cargo: CrateSettings,
}

/// How cargo builds a shader crate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CrateSettings {
    pub features: Vec<String>,
    pub default_features: bool,
    pub overflow_checks: bool,
    pub debug_assertions: bool,
}

impl Default for CrateSettings {
    fn default() -> Self {
        Self { features: Vec::new(), default_features: true, overflow_checks: false, debug_assertions: false }
    }
}

impl Resolved {
    pub fn apply(&mut self, settings: &Settings) -> Result<(), String> {
        settings.0.iter().try_for_each(|(key, value)| self.set(key, value))
    }

    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        match (key, value) {
            ("target", Value::Text(target)) => self.options.target = Some(target.parse()?),
            ("debug-names", Value::Flag(on)) => self.options.debug_names = *on,
            ("line-info", Value::Flag(on)) => self.options.line_info = *on,
            ("maximal-reconvergence", Value::Flag(on)) => self.options.maximal_reconvergence = *on,
            ("fast-math", Value::Flag(on)) => self.options.fast_math = *on,
            ("print-panics", Value::Flag(on)) => self.options.print_panics = *on,
            ("allowed-capabilities", Value::List(names)) => {
                if let Some(unknown) = names.iter().find(|name| !spirv_backend::is_capability(name)) {
                    return Err(format!("`{unknown}` is not a SPIR-V capability"));
                }
                self.options.allowed_capabilities = Some(names.clone());
            }
            ("spirv-val", Value::Flag(on)) => self.spirv_val = on.then(|| "spirv-val".to_owned()),
            ("spirv-val", Value::Text(program)) => self.spirv_val = Some(program.clone()),
            ("features", Value::List(names)) => self.cargo.features = names.clone(),
            ("default-features", Value::Flag(on)) => self.cargo.default_features = *on,
            ("overflow-checks", Value::Flag(on)) => self.cargo.overflow_checks = *on,
            ("debug-assertions", Value::Flag(on)) => self.cargo.debug_assertions = *on,
            _ => return Err(wrong_type(key)),
        }
        Ok(())
    }
}

pub(crate) fn wrong_type(key: &str) -> String {
    let expected = KEYS.iter().find(|known| known.name == key).map_or("another value", |known| known.takes);
    format!("`{key}` takes {expected}")
}
