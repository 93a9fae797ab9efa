//! The command line, in LLVM's style: every option takes one dash or two, and its value after `=` or a space.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use spirv_backend::Options;
use spirv_backend::validate::Environment;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Compile,
    Verify,
    Help,
    Version,
}

#[derive(Clone, Copy, Default)]
pub enum FileType {
    #[default]
    Assembly,
    Object,
    Null,
}

#[derive(Default)]
pub struct Arguments {
    pub mode: Mode,
    pub input: PathBuf,
    output: Option<PathBuf>,
    pub file_type: FileType,
    pub options: Options,
    pub link: Vec<PathBuf>,
    pub depfile: Option<PathBuf>,
    pub reflection: Option<PathBuf>,
    pub header: Option<PathBuf>,
    pub symbol: Option<String>,
    pub spirv_val: Option<PathBuf>,
    pub environment: Option<Environment>,
    /// The passes after which the IR is printed.
    pub printed: Vec<&'static str>,
}

/// What an option does, by the kind of value that it takes.
enum Action {
    /// On, unless followed by `=false` or `=0`.
    Switch(fn(&mut Arguments, bool)),
    Mode(Mode),
    Text(fn(&mut Arguments, &str) -> Result<(), String>),
    File(fn(&mut Arguments, PathBuf)),
    /// A path that can only follow `=`, and otherwise is the option's own name.
    Program(fn(&mut Arguments, PathBuf)),
}

const IGNORED_SWITCH: Action = Action::Switch(|_, _| {});

/// Each option's name, its value as the help shows it, its help, and its action.
#[rustfmt::skip]
const OPTIONS: &[(&str, &str, &str, Action)] = &[
    ("o", " FILE", "Where to write; `-` is standard output. By default, beside the input",
        Action::File(|it, path| it.output = Some(path))),
    ("filetype", "=asm|obj|null", "Write assembly (the default), a binary module, or nothing", Action::Text(file_type)),
    ("mtriple", "=TARGET", "A SPIR-V triple, or vulkan1.1 to vulkan1.4. By default, the file's triple",
        Action::Text(|it, text| text.parse().map(|target| it.options.target = Some(target)))),
    ("march", "=ARCH", "spirv, spirv32 or spirv64, unless there is an -mtriple", Action::Text(architecture)),
    ("link", " FILE", "IR whose definitions resolve the input's declarations. May be repeated",
        Action::File(|it, path| it.link.push(path))),
    ("depfile", " FILE", "Also write the inputs as a rule for Make or Ninja",
        Action::File(|it, path| it.depfile = Some(path))),
    ("reflect", " FILE", "Also write the module's interface as JSON",
        Action::File(|it, path| it.reflection = Some(path))),
    ("c-header", " FILE", "Also write a C header that holds the module as NAME_spv[]",
        Action::File(|it, path| it.header = Some(path))),
    ("c-name", " NAME", "That NAME. By default, the header's",
        Action::Text(|it, name| { it.symbol = Some(name.to_owned()); Ok(()) })),
    ("debug-names", "=false", "Leave out the names of resources and variables",
        Action::Switch(|it, on| it.options.debug_names = on)),
    ("line-info", "", "Keep the source lines of IR that has debug info",
        Action::Switch(|it, on| it.options.line_info = on)),
    ("maximal-reconvergence", "", "Ask for maximal reconvergence in every entry point",
        Action::Switch(|it, on| it.options.maximal_reconvergence = on)),
    ("fast-math", "", "Treat every float operation as if it had LLVM's `fast` flag",
        Action::Switch(|it, on| it.options.fast_math = on)),
    ("allowed-capabilities", "=A,B", "Fail if another optional capability is needed", Action::Text(capabilities)),
    ("spirv-val", "[=PATH]", "Check with Khronos' validator as well",
        Action::Program(|it, path| it.spirv_val = Some(path))),
    ("verify", "", "Validate the input, a SPIR-V module, and compile nothing", Action::Mode(Mode::Verify)),
    ("target-env", " ENV", "The rules for --verify, such as vulkan1.3. By default, inferred from the module",
        Action::Text(environment)),
    ("print-after", "=PASS|all", "Print the IR after a pass, to standard error. May be repeated", Action::Text(print_after)),
    ("verify-machineinstrs", "", "Check each pass's invariant. Every module is validated in any case",
        Action::Switch(|it, on| it.options.check_passes = on)),
    ("O", "0..3", "Accepted. The output is the same at every level", Action::Text(optimisation_level)),
    ("spirv-ext", "=LIST", "Accepted. Extensions follow from what the module uses", Action::Text(|_, _| Ok(()))),
    
    ("spirv-emit-op-names", "", "Accepted. See --debug-names", IGNORED_SWITCH),
    ("asm-verbose", "", "Accepted", IGNORED_SWITCH),
    ("version", "", "Print the version", Action::Mode(Mode::Version)),
    ("help", "", "Print this", Action::Mode(Mode::Help)),
];

fn environment(arguments: &mut Arguments, text: &str) -> Result<(), String> {
    arguments.environment = Some(text.parse::<Environment>().map_err(|error| error.to_string())?);
    Ok(())
}

fn print_after(arguments: &mut Arguments, text: &str) -> Result<(), String> {
    let passes: Vec<_> = spirv_backend::pass_names().collect();
    if text != "all" && !passes.contains(&text) {
        return Err(format!("`{text}` is no pass; they are {}", passes.join(", ")));
    }
    arguments.printed.extend(passes.into_iter().filter(|&pass| text == "all" || text == pass));
    Ok(())
}

fn file_type(arguments: &mut Arguments, text: &str) -> Result<(), String> {
    arguments.file_type = match text {
        "asm" => FileType::Assembly,
        "obj" => FileType::Object,
        "null" => FileType::Null,
        _ => return Err(format!("`{text}` is not asm, obj or null")),
    };
    Ok(())
}

fn architecture(arguments: &mut Arguments, text: &str) -> Result<(), String> {
    arguments.options.target.get_or_insert(text.parse()?);
    Ok(())
}

fn capabilities(arguments: &mut Arguments, text: &str) -> Result<(), String> {
    let names: Vec<_> = text.split_terminator(',').map(|name| name.trim().to_owned()).collect();
    if let Some(unknown) = names.iter().find(|name| !spirv_backend::is_capability(name)) {
        return Err(format!("`{unknown}` is not a SPIR-V capability"));
    }
    arguments.options.allowed_capabilities = Some(names);
    Ok(())
}

fn optimisation_level(_: &mut Arguments, text: &str) -> Result<(), String> {
    if matches!(text, "0" | "1" | "2" | "3") { Ok(()) } else { Err(format!("`{text}` is not 0, 1, 2 or 3")) }
}

pub fn help() -> String {
    let mut text = "Compiles LLVM IR to SPIR-V.\n\nUsage: spirv-llc [OPTIONS] [IN.ll]\n       \
        spirv-llc --verify [--target-env ENV] [IN.spv]\n\n\
        Without an input, or with `-`, it reads standard input. Options take one dash or two.\n\n"
        .to_owned();
    for (name, value, help, _) in OPTIONS {
        let dashes = if name.len() == 1 { "-" } else { "--" };
        text += &format!("  {:<28}{help}\n", format!("{dashes}{name}{value}"));
    }
    text
}

impl Arguments {
    pub fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Self, String> {
        let mut arguments = Self::default();
        let mut inputs = Vec::new();
        while let Some(word) = words.next() {
            match word.to_str() {
                Some("--") => inputs.extend(&mut words),
                Some(option) if option.starts_with('-') && option != "-" => {
                    arguments.apply(option, &mut words).map_err(|mistake| format!("`{option}`: {mistake}"))?;
                }
                _ => inputs.push(word),
            }
        }
        if let [first, second, ..] = &inputs[..] {
            return Err(format!("there are two inputs, {first:?} and {second:?}; shared code goes after `--link`"));
        }
        if arguments.mode == Mode::Compile && arguments.environment.is_some() {
            return Err("`--target-env` goes with `--verify`; to compile for a target, use `-mtriple`".into());
        }
        arguments.input = inputs.pop().unwrap_or_else(|| "-".into()).into();
        Ok(arguments)
    }

    fn apply(&mut self, option: &str, rest: &mut impl Iterator<Item = OsString>) -> Result<(), String> {
        let option = option.strip_prefix("--").unwrap_or(&option[1..]);
        let (name, attached) = match option.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None if option.len() > 1 && option.starts_with('O') => ("O", Some(&option[1..])),
            None if option == "h" => ("help", None),
            None => (option, None),
        };
        let (.., action) = OPTIONS.iter().find(|(known, ..)| *known == name).ok_or("unknown option")?;
        let mut value = || attached.map(OsString::from).or_else(|| rest.next()).ok_or("a value must follow");
        match (action, attached) {
            (Action::Switch(set), None | Some("true" | "1")) => set(self, true),
            (Action::Switch(set), Some("false" | "0")) => set(self, false),
            (Action::Switch(_), Some(_)) => return Err("the value must be true or false".into()),
            (Action::Mode(mode), None) => self.mode = *mode,
            (Action::Mode(_), Some(_)) => return Err("it takes no value".into()),
            (Action::Text(set), _) => set(self, &value()?.to_string_lossy())?,
            (Action::File(set), _) => set(self, value()?.into()),
            (Action::Program(set), _) => set(self, attached.unwrap_or(name).into()),
        }
        Ok(())
    }

    /// As llc does, replaces `.ll` by `.s` or `.o`, and answers standard input on standard output.
    pub fn output(&self) -> PathBuf {
        if self.output.is_some() || self.input == Path::new("-") {
            return self.output.clone().unwrap_or_else(|| "-".into());
        }
        let is_ir = self.input.extension().is_some_and(|extension| extension == "ll");
        let mut stem = if is_ir { self.input.with_extension("") } else { self.input.clone() }.into_os_string();
        stem.push(if matches!(self.file_type, FileType::Object) { ".o" } else { ".s" });
        stem.into()
    }
}
