//! The front ends that come with the crate: HLSL and OpenCL C, through the user's clang.

mod hlsl;
mod naming;
mod session;

use std::collections::BTreeMap;

pub(crate) use self::naming::{Language, Stage, ends_in_stage, looks_like_a_shader};
pub(crate) use self::session::{Call, Next, Session};

pub(crate) const INSTALL_HELP: &str = "install clang 23, such as with `conda install -c conda-forge clang=23` or from \
    https://github.com/llvm/llvm-project/releases; if it is not `clang` in PATH, set `clang` in spirv.toml";

/// How a source becomes IR. Each layer of `spirv.toml` has one of these, and so does their sum.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SourceSettings {
    pub clang: Option<String>,
    pub clang_arguments: Vec<String>,
    pub include_folders: Vec<String>,
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub stage: Option<Stage>,
    /// The first that the source defines is used.
    pub entry_points: Option<Vec<String>>,
    pub has_16_bit_types: Option<bool>,
    /// By the letter of the register.
    pub binding_shifts: BTreeMap<char, u32>,
}

impl SourceSettings {
    /// Lists add up, and otherwise `later` wins.
    pub fn apply(&mut self, later: &Self) {
        let macro_name = |define: &String| define.split('=').next().map(str::to_owned);
        self.defines.retain(|earlier| later.defines.iter().all(|define| macro_name(define) != macro_name(earlier)));
        self.defines.extend_from_slice(&later.defines);
        self.clang_arguments.extend_from_slice(&later.clang_arguments);
        self.include_folders.extend_from_slice(&later.include_folders);
        self.binding_shifts.extend(&later.binding_shifts);
        self.clang = later.clang.clone().or(self.clang.take());
        self.entry_points = later.entry_points.clone().or(self.entry_points.take());
        self.stage = later.stage.or(self.stage);
        self.has_16_bit_types = later.has_16_bit_types.or(self.has_16_bit_types);
    }

    pub fn define_options(&self) -> Vec<String> {
        self.defines.iter().map(|define| format!("-D{define}")).collect()
    }
}

/// All that decides what a built-in front end makes of a source.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    dialect: Dialect,
    settings: SourceSettings,
    /// Of this crate, whose header and rewriting shape the IR.
    version: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dialect {
    Hlsl(Stage),
    OpenClC,
}

impl Recipe {
    /// Gives nothing for HLSL of no known stage, which is then only included.
    pub fn new(language: Language, path: &str, settings: SourceSettings) -> Option<Self> {
        let dialect = match language {
            Language::Hlsl => Dialect::Hlsl(settings.stage.or_else(|| Stage::of_path(path))?),
            Language::OpenClC => Dialect::OpenClC,
        };
        Some(Self { dialect, settings, version: env!("SOURCE_HASH") })
    }

    /// The first command, with the placeholders of a `[[front-end]]`. No later one reads a file.
    pub fn command(&self) -> Vec<String> {
        let mut words = vec![self.settings.clang.clone().unwrap_or_else(|| "clang".to_owned())];
        words.extend(match self.dialect {
            Dialect::Hlsl(_) => self.arguments(&["-E"]),
            Dialect::OpenClC => self.arguments(&["-cl-kernel-arg-info", "-O2", "-S", "-emit-llvm"]),
        });
        words.extend(self.settings.define_options());
        words.extend(self.settings.include_folders.iter().map(|folder| format!("-I{folder}")));
        words.extend(["-MD", "-MF", "{depfile}", "{input}"].map(String::from));
        words
    }

    fn target(&self) -> String {
        match self.dialect {
            Dialect::Hlsl(stage) => format!("--target=spirv1.6-unknown-vulkan1.3-{}", stage.in_triple()),
            Dialect::OpenClC => "--target=spirv64".to_owned(),
        }
    }

    /// The arguments of a call that reads the source's language.
    fn arguments(&self, action: &[&str]) -> Vec<String> {
        let language: &[&str] = match self.dialect {
            Dialect::Hlsl(_) if self.settings.has_16_bit_types == Some(true) => {
                &["-xhlsl", "-nostdinc", "-Xclang", "-fnative-half-type", "-Xclang", "-fnative-int16-type"]
            }
            Dialect::Hlsl(_) => &["-xhlsl", "-nostdinc"],
            Dialect::OpenClC => &["-xcl", "-cl-std=CL3.0"],
        };
        let mut arguments = self.common_arguments();
        arguments.extend(language.iter().chain(action).map(|&word| word.to_owned()));
        arguments.extend_from_slice(&self.settings.clang_arguments);
        arguments
    }

    fn common_arguments(&self) -> Vec<String> {
        let mut arguments = ["--no-default-config", "-fno-crash-diagnostics", "-o", "-"].map(String::from).to_vec();
        arguments.push(self.target());
        arguments
    }
}
