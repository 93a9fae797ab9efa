//! The protocol that a `[[front-end]]` follows.

use crate::support::project::Project;
use crate::support::watcher::Watcher;
use crate::support::{Sandbox, assert_mentions, eventually, ir, log, outputs, run};

/// Prints its input, and any file that the input names after `; include `. It logs each run beside the folder.
const SCRIPT: &str = r#"echo "$1" >> ../runs
for name in $(sed -n 's/^; include //p' "$1"); do cat "$name" || exit 1; includes="$includes $name"; done
[ -z "$2" ] || echo "out: $includes" > "$2"
cat "$1""#;

fn scripted(sandbox: &Sandbox, depfile: &str) {
    sandbox.write("shaders/lower.sh", SCRIPT);
    let command = format!("['sh', 'lower.sh', '{{input}}', '{depfile}']");
    sandbox.write("shaders/spirv.toml", format!("[[front-end]]\nfiles = '*.src'\ncommand = {command}\n"));
    sandbox.write("runs", "");
}

fn runs(sandbox: &Sandbox) -> usize {
    let runs = sandbox.read("runs").lines().count();
    sandbox.write("runs", "");
    runs
}

#[test]
fn a_front_end_runs_only_when_its_own_inputs_change() {
    let sandbox = Sandbox::new("front-end-cache");
    scripted(&sandbox, "{depfile}");
    sandbox.write("shaders/a.src", ir::calling("f") + "; include f.inc\n");
    sandbox.replace("shaders/a.src", "declare i32 @f()", "");
    sandbox.write("shaders/f.inc", ir::library("f", 1));
    sandbox.write("shaders/-n $(touch pwned) {depfile}.src", ir::storing(2));
    assert_eq!(sandbox.compile().len(), 2);
    // It takes a second run to learn that the script writes its log, and does not read it.
    assert_eq!(runs(&sandbox), 4);
    assert!(!sandbox.path("shaders/pwned").exists());

    sandbox.write("shaders/spirv.toml", format!("debug-names = false\n{}", sandbox.read("shaders/spirv.toml")));
    sandbox.write("shaders/unrelated.inc", "");
    assert_eq!((sandbox.compile().len(), runs(&sandbox)), (2, 0));
    sandbox.write("shaders/f.inc", ir::library("f", 3));
    assert_eq!((sandbox.compile().len(), runs(&sandbox)), (1, 1));
    sandbox.write("shaders/lower.sh", format!("{SCRIPT}\n# the same IR"));
    assert_eq!((sandbox.compile().len(), runs(&sandbox)), (0, 2));

    // With no depfile, any file that is not a shader may be an include.
    scripted(&sandbox, "");
    sandbox.compile();
    sandbox.write("shaders/f.inc", ir::library("f", 4));
    assert_eq!(sandbox.compile(), ["a"]);
}

#[test]
fn a_front_end_that_misbehaves_is_named() {
    let sandbox = Sandbox::new("front-end-errors");
    sandbox.write("shaders/a.src", ir::BROKEN);
    for (command, parts) in [
        ("'no-such-program', '{input}'", ["cannot run `no-such-program`", "a.src"]),
        ("'true', '{input}'", ["printed no IR", "a.src"]),
        ("'sh', '-c', 'cat $0', '{input}', '{depfile}'", ["wrote nothing to `{depfile}`", "a.src"]),
        ("'cat', '{input}'", ["a.src.ll:2:3", "oops"]),
    ] {
        sandbox.write("shaders/spirv.toml", format!("[[front-end]]\nfiles = '*.src'\ncommand = [{command}]"));
        assert_mentions(sandbox.error(), &parts);
    }
}

#[test]
fn cargo_and_the_watcher_follow_an_include_outside_the_folder() {
    let project = Project::new("outside-include", r#"spirv_build::compile_dir("shaders")"#);
    scripted(&project, "{depfile}");
    project.write("shaders/a.src", "; include ../common/body.inc\n");
    project.write("common/body.inc", ir::storing(1));
    let _watcher = Watcher::start(&project, &["--out-dir=watched"]);
    for value in 1..=2 {
        project.write("common/body.inc", ir::storing(value));
        assert_eq!(project.run(), format!("a {:?}\n", ir::words(&ir::storing(value))));
        let module = ir::module(&ir::storing(value));
        eventually("the watcher follows", || outputs(&project.path("watched")).get("a.spv") == Some(&module));
    }
    assert!(!log(&mut project.cargo(&["build"])).contains("Compiling"));
}

#[test]
fn the_watcher_retries_a_front_end_when_a_missing_include_appears() {
    let sandbox = Sandbox::new("missing-include");
    scripted(&sandbox, "{depfile}");
    sandbox.write("shaders/a.src", "; include body.inc\n");
    let watcher = Watcher::start(&sandbox, &["--out-dir=out"]);
    runs(&sandbox);
    sandbox.write("shaders/other.ll", ir::storing(2));
    assert_eq!((watcher.next("finished")["errors"].as_u64(), runs(&sandbox)), (Some(1), 0));
    sandbox.write("shaders/body.inc", ir::storing(1));
    assert_eq!(watcher.next("compiled")["source"], "a.src");
}

const PREPROCESSOR: &str = "[[front-end]]\nfiles = '*.c'\n\
    command = ['clang', '--no-default-config', '-E', '-P', '-I../common', '-MD', '-MF', '{depfile}', '{input}']";

#[test]
fn includes_of_any_name_and_size_are_followed() {
    for (name, padding) in [("back\\slash.h", 0), ("a\ttab.h", 0), ("$a #b:.h", 0), ("large.h", 65 << 20)] {
        let sandbox = Sandbox::new("odd-includes");
        sandbox.write("shaders/spirv.toml", PREPROCESSOR);
        sandbox.write("shaders/a.c", format!("#include \"{name}\"\n{}", ir::compute("", "VALUE")));
        for value in [1, 2] {
            sandbox.write(&format!("common/{name}"), format!("#define VALUE {value}\n//{}", "x".repeat(padding)));
            sandbox.compile();
            assert_eq!(outputs(&sandbox.path("out"))["shaders.spirv/a.spv"], ir::module(&ir::storing(value)), "{name}");
        }
    }
}

#[test]
fn cargo_follows_the_environment_and_a_header_that_shadows_another() {
    let project = Project::new("shadowing", r#"spirv_build::compile_dir("shaders")"#);
    project.write("shaders/spirv.toml", PREPROCESSOR);
    project.write("shaders/a.c", format!("#include <value.h>\n{}", ir::compute("", "VALUE")));
    project.write("common/unrelated.h", "");
    (1..=2).for_each(|value| project.write(&format!("set{value}/value.h"), format!("#define VALUE {value}")));
    let expect = |search_path: &str, value| {
        let printed = run(project.cargo(&["run", "--quiet"]).env("CPATH", search_path));
        assert_eq!(printed, format!("a {:?}\n", ir::words(&ir::storing(value))));
    };
    expect("../set1", 1);
    expect("../set2", 2);
    project.write("common/value.h", "#define VALUE 3");
    expect("../set2", 3);
    assert!(!log(project.cargo(&["build"]).env("CPATH", "../set2")).contains("Compiling"));
}

#[test]
fn a_shader_that_changes_its_language_is_compared_with_what_the_app_has() {
    let sandbox = Sandbox::new("language");
    sandbox.write("shaders/spirv.toml", PREPROCESSOR);
    sandbox.write("shaders/a.ll", ir::storing(1));
    let watcher = Watcher::start(&sandbox, &["--out-dir=out"]);
    sandbox.remove("shaders/a.ll");
    sandbox.write("shaders/a.c", ir::storing(1).replace("1,1,1", "2,1,1"));
    assert_eq!(watcher.next("needs-rebuild")["source"], "a.c");
}
