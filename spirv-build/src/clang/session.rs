//! The calls of clang that turn one source into IR.
//!
//! OpenCL C takes one. HLSL takes three, so that what clang lacks can be made up for before it parses the source, and
//! what it gets wrong can be mended before it optimises the IR.

use super::hlsl::{self, Facts};
use super::{Dialect, INSTALL_HELP, Recipe, Stage};

const OLDEST_CLANG: u32 = 23;

/// A further call of the recipe's program.
pub(crate) struct Call {
    pub arguments: Vec<String>,
    pub input: String,
}

pub(crate) enum Next {
    Call(Call),
    Ir(String),
    /// What clang did, such as "failed", and perhaps further lines.
    Failure(String),
}

/// What the running call does.
enum Step {
    Preprocess(Stage),
    Compile(Facts),
    Optimise,
    CompileKernels,
    /// Finds out whether this failure is down to clang's age.
    AskVersion(String),
}

pub(crate) struct Session {
    recipe: Recipe,
    step: Step,
}

impl Session {
    /// The recipe's command has been started.
    pub fn new(recipe: Recipe) -> Self {
        let step = match recipe.dialect {
            Dialect::Hlsl(stage) => Step::Preprocess(stage),
            Dialect::OpenClC => Step::CompileKernels,
        };
        Self { recipe, step }
    }

    /// Takes what the running call printed, or how it failed.
    pub fn advance(&mut self, output: Result<String, String>) -> Next {
        let output = match (&self.step, output) {
            (Step::AskVersion(failure), output) => return Next::Failure(blame(failure, &output.unwrap_or_default())),
            (_, Ok(output)) => output,
            (_, Err(failure)) => return self.call(Step::AskVersion(failure), vec!["--version".into()], String::new()),
        };
        let next = match &self.step {
            Step::Preprocess(stage) => self.compile(*stage, &output),
            Step::Compile(facts) => hlsl::mend(&output, facts).map(|ir| self.optimise(ir)),
            Step::Optimise => Ok(Next::Ir(hlsl::finish(&output))),
            Step::CompileKernels | Step::AskVersion(_) => Ok(Next::Ir(output)),
        };
        next.unwrap_or_else(|message| Next::Failure(format!("failed\n{message}")))
    }

    fn call(&mut self, step: Step, arguments: Vec<String>, input: String) -> Next {
        self.step = step;
        Next::Call(Call { arguments, input })
    }

    fn compile(&mut self, stage: Stage, preprocessed: &str) -> Result<Next, String> {
        let (source, facts) = hlsl::adapt(preprocessed, stage, &self.recipe.settings)?;
        let mut action = vec!["-S", "-emit-llvm", "-O2", "-Xclang", "-disable-llvm-passes", "-ffp-contract=fast"];
        // Debug info has the names and the signs of members, and the lines for errors.
        action.extend(["-g", "-fno-eliminate-unused-debug-types", "-fdebug-compilation-dir=."]);
        // Shaders count on signed overflow, as in hashes, and GPUs wrap.
        action.extend(["-Xclang", "-fwrapv"]);
        // The names of values tell what clang meant by them.
        action.push("-fno-discard-value-names");
        // A stage's unused variables still take up their locations.
        action.extend(["-Xclang", "-fspv-preserve-interface"]);
        if facts.is_row_major {
            action.extend(["-Xclang", "-fmatrix-memory-layout=row-major"]);
        }
        action.extend(facts.entry_point.iter().flat_map(|name| ["-Xclang", "-hlsl-entry", "-Xclang", name]));
        action.push("-");
        let arguments = self.recipe.arguments(&action);
        Ok(self.call(Step::Compile(facts), arguments, source))
    }

    fn optimise(&mut self, ir: String) -> Next {
        let mut arguments = self.recipe.common_arguments();
        // That pass would take one lane of a padded matrix from where a plain vector has it.
        arguments.extend(["-mllvm", "-disable-vector-combine"].map(String::from));
        arguments.extend(["-xir", "-S", "-emit-llvm", "-O2", "-"].map(String::from));
        self.call(Step::Optimise, arguments, ir)
    }
}

/// `failure`, or the cause that lies in what `clang --version` printed.
fn blame(failure: &str, version: &str) -> String {
    let line = version.lines().next().unwrap_or_default();
    let major = line.split_once("clang version ").and_then(|(_, rest)| rest.split('.').next()?.parse::<u32>().ok());
    match major {
        Some(major) if major < OLDEST_CLANG => format!("{failure}: it is too old ({line})\nhelp: {INSTALL_HELP}"),
        _ => failure.to_owned(),
    }
}
