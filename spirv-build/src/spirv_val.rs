//! A second opinion from Khronos' validator.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use spirv_backend::reflection::Requirements;
use spirv_backend::validate::Environment;
use spirv_backend::{Diagnostic, Error};

/// The device features that it must be told of.
const FEATURE_OPTIONS: [(&str, &str); 2] =
    [("scalarBlockLayout", "--scalar-block-layout"), ("maintenance4", "--allow-localsizeid")];

/// Runs Khronos' `spirv-val`, found at `program`, on a module. Diagnostics call the module `name`.
///
/// What needs a device feature is accepted only if the module's `requirements` ask for that or are unknown. Fails if the
/// module is rejected or the program cannot be run.
pub fn spirv_val(
    program: &Path,
    name: &str,
    words: &[u32],
    environment: Environment,
    requirements: Option<&Requirements>,
) -> Result<(), Error> {
    let asks_for = |feature| requirements.is_none_or(|needs| needs.device_features.contains(feature));
    let options = FEATURE_OPTIONS.iter().filter(|(feature, _)| asks_for(feature)).map(|(_, option)| option);
    // Its OpenCL environments each allow a narrow range of SPIR-V versions, while runtimes list their own.
    let environment = if matches!(environment, Environment::OpenCl) { Environment::Universal(6) } else { environment };
    let cannot_run = |error| {
        let help = "install Khronos' SPIRV-Tools, give the path of `spirv-val`, or turn the option off";
        crate::advise(format!("cannot run `{}`: {error}", program.display()), help)
    };
    let mut child = Command::new(program)
        .args(["--target-env", &environment.to_string()])
        .args(options)
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(cannot_run)?;
    // If it stops reading early, what it printed says more than the broken pipe does.
    let sent = child.stdin.take().map_or(Ok(()), |mut input| input.write_all(&crate::module_bytes(words)));
    let output = child.wait_with_output().map_err(cannot_run)?;
    if output.status.success() {
        return sent.map_err(cannot_run);
    }
    let printed = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    Err(Diagnostic::new(format!("spirv-val rejects the module of `{name}`:\n{}", printed.trim_end())).into())
}
