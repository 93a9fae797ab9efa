//! An example of each pass. `NAME.ll` holds an input, and then, as comments, the IR before and after the pass `NAME`.
//!
//! `BLESS=1 cargo test -p spirv-backend --test passes` rewrites those comments.

use std::fs;
use std::path::Path;

use spirv_backend::{Options, Source, compile_observing, pass_names};

const BEFORE: &str = "; ---- before\n";
const AFTER: &str = "; ---- after\n";

fn commented(text: &str) -> String {
    text.lines().map(|line| format!("; {line}").trim_end().to_owned() + "\n").collect()
}

/// The IR on either side of a pass. If the pass refuses the input, its error stands for what comes after.
fn listings(pass: &str, input: &str) -> [String; 2] {
    let options = Options { check_passes: true, ..Options::default() };
    let mut previous = "the input".to_owned();
    let mut around = None;
    let outcome = compile_observing(&Source::new(format!("{pass}.ll"), input), &[], &options, &mut |name, listing| {
        let before = std::mem::replace(&mut previous, listing.to_string());
        if name == pass {
            around = Some([before, previous.clone()]);
        }
    });
    match (around, outcome) {
        (Some(around), Ok(_)) => around,
        (None, Err(error)) => [previous, error.to_string()],
        (Some(_), Err(error)) => panic!("{pass}.ll fails in a later pass:\n{error}"),
        (None, Ok(_)) => panic!("{pass}.ll has a target to which its pass does not apply"),
    }
}

#[test]
fn each_pass_does_what_its_example_shows() {
    let mut outdated = Vec::new();
    for pass in pass_names() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/passes/{pass}.ll"));
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{pass} has no example: {error}"));
        let input = text.split(BEFORE).next().unwrap();
        let [before, after] = listings(pass, input);
        assert_ne!(before, after, "{pass} does nothing to its example");
        let actual = format!("{input}{BEFORE}{}{AFTER}{}", commented(&before), commented(&after));
        if std::env::var_os("BLESS").is_some() {
            fs::write(&path, actual).unwrap();
        } else if actual != text {
            outdated.push(actual);
        }
    }
    assert!(outdated.is_empty(), "these examples now give:\n\n{}", outdated.join("\n"));
}
