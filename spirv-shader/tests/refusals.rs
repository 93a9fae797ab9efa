//! Each file in `refused/` must get exactly the errors that its comments name, on their lines.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

const LIBRARY: &str = env!("CARGO_MANIFEST_DIR");
const MARK: &str = "// error: ";

/// The messages for each line. The library is renamed, so its macros must find it.
fn errors(file: &Path) -> BTreeMap<usize, String> {
    let package = tempfile::tempdir().unwrap();
    let manifest = format!(
        "package = {{ name = 'refused', edition = '2024' }}
         lib.path = 'lib.rs'
         dependencies.gpu = {{ package = 'spirv-shader', path = '{LIBRARY}' }}
         [workspace]"
    );
    fs::write(package.path().join("Cargo.toml"), manifest).unwrap();
    fs::copy(Path::new(LIBRARY).join("../Cargo.lock"), package.path().join("Cargo.lock")).unwrap();
    fs::copy(file, package.path().join("lib.rs")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["check", "--offline", "--message-format=short", "--color=never", "--target-dir"]);
    let output = cargo.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("refused")).current_dir(&package).output();
    let log = String::from_utf8(output.unwrap().stderr).unwrap();
    println!("{log}");

    let mut errors = BTreeMap::<_, String>::new();
    for message in log.lines().filter(|line| line.contains(": error")).filter_map(|line| line.strip_prefix("lib.rs:")) {
        *errors.entry(message.split(':').next().unwrap().parse().unwrap()).or_default() += message;
    }
    errors
}

fn check(name: &str) {
    let file = Path::new(LIBRARY).join("tests/refused").join(name);
    let mut errors = errors(&file);
    let source = fs::read_to_string(&file).unwrap();
    for (number, line) in (1..).zip(source.lines()) {
        if let Some((_, expected)) = line.split_once(MARK) {
            let actual = errors.remove(&number).unwrap_or_default();
            assert!(actual.contains(expected), "line {number} should say `{expected}`, and says `{actual}`");
        }
    }
    assert!(errors.is_empty(), "unexpected: {errors:#?}");
}

#[test]
fn macros_refuse_bad_arguments() {
    check("arguments.rs");
}

#[test]
fn types_must_suit_their_attributes_and_operations() {
    check("types.rs");
}
