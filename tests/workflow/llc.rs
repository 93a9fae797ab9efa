//! `spirv-llc`, alone and under CMake.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::support::{Sandbox, assert_mentions, fail, ir, program, run, tree};

fn llc(sandbox: &Sandbox, line: &str) -> Command {
    let mut command = sandbox.command(program("spirv-llc"));
    command.args(line.split_whitespace());
    command
}

#[test]
fn it_takes_the_flags_and_defaults_of_llc() {
    let sandbox = Sandbox::new("llc-flags");
    sandbox.write("a.ll", ir::storing(1));
    let stdin = || File::open(sandbox.path("a.ll")).unwrap();
    let module = ir::module(&ir::storing(1));
    for line in [
        "-filetype=obj a.ll -o a.o",
        "--filetype obj a.ll",
        "-O0 -verify-machineinstrs --spirv-ext=+SPV_KHR_float_controls -o=a.o -filetype=obj -- a.ll",
        "-O=3 -mtriple spirv1.6-unknown-vulkan1.3-compute -filetype=obj --spirv-val -o a.o -",
    ] {
        run(llc(&sandbox, line).stdin(stdin()));
        assert_eq!(fs::read(sandbox.path("a.o")).unwrap(), module, "{line}");
        sandbox.remove("a.o");
    }
    assert_eq!(llc(&sandbox, "-filetype=obj a.ll -o -").output().unwrap().stdout, module);
    assert_eq!(llc(&sandbox, "-filetype=obj -mtriple=vulkan1.1 a.ll -o -").output().unwrap().stdout[5], 3);

    let assembly = run(llc(&sandbox, "").stdin(stdin()));
    assert_mentions(&assembly, &["OpEntryPoint GLCompute"]);
    run(&mut llc(&sandbox, "a.ll"));
    assert_eq!(sandbox.read("a.s"), assembly);
    assert_eq!(run(&mut llc(&sandbox, "a.ll -o /dev/stdout")), assembly);
    sandbox.link("link", "linked.s");
    run(&mut llc(&sandbox, "a.ll -o link"));
    assert_eq!(sandbox.read("linked.s"), assembly);
    assert_mentions(run(&mut llc(&sandbox, "-help")), &["--filetype", "--depfile"]);
}

#[test]
fn a_failure_exits_with_1_and_writes_nothing() {
    let sandbox = Sandbox::new("llc-failures");
    sandbox.write("good.ll", ir::using_doubles());
    sandbox.write("bad.ll", ir::BROKEN);
    sandbox.write("old", "old");
    sandbox.link("link", "old");
    let before = tree(&sandbox.path(""));
    for (line, message) in [
        ("bad.ll -o out", "bad.ll:2:3"),
        ("missing.ll", "cannot read `missing.ll`"),
        ("good.ll --reflect out.json -o no/folder", "cannot write `no/folder`"),
        ("good.ll --reflect link -o no/folder", "cannot write `no/folder`"),
        ("good.ll --reflect link -o .", "cannot write `.`"),
        ("good.ll --reflect link -o old", "two outputs"),
        ("good.ll --reflect new -o ./new", "two outputs"),
        ("good.ll --depfile out.d -o a;b", "a depfile cannot hold"),
        ("good.ll -o ./good.ll", "it is an input"),
        ("good.ll -mtriple=x86_64-linux-gnu", "x86_64-linux-gnu"),
        ("good.ll --allowed-capabilities=Float16", "Float64"),
        ("good.ll --spirv-val=/no/such", "cannot run `/no/such`"),
        ("good.ll -O7", "`-O7`"),
        ("good.ll --frobnicate", "unknown option"),
        ("good.ll -o", "a value must follow"),
        ("good.ll bad.ll", "two inputs"),
    ] {
        assert_mentions(fail(&mut llc(&sandbox, line)), &[message]);
        assert_eq!(llc(&sandbox, line).output().unwrap().status.code(), Some(1));
        assert!(tree(&sandbox.path("")) == before, "{line}");
    }
}

#[test]
fn it_verifies_modules() {
    let sandbox = Sandbox::new("llc-verify");
    let module = ir::module(&ir::storing(1));
    sandbox.write("good.spv", &module);
    run(&mut llc(&sandbox, "--verify --spirv-val good.spv"));
    run(&mut llc(&sandbox, "--verify --target-env vulkan1.3 good.spv"));
    assert_mentions(fail(&mut llc(&sandbox, "--verify --target-env=vulkan1.1 good.spv")), &["1.6"]);
    for bytes in [&module[..module.len() - 4], &module[..7], b"", b"not SPIR-V at all..."] {
        sandbox.write("bad.spv", bytes);
        assert_mentions(fail(&mut llc(&sandbox, "--verify bad.spv")), &["`bad.spv` is not valid SPIR-V"]);
    }
}

#[test]
fn the_depfile_names_the_input_and_linked_files() {
    let sandbox = Sandbox::new("llc-depfile");
    sandbox.write("my $#.ll", ir::calling("f"));
    sandbox.write("lib.ll", ir::library("f", 2));
    run(llc(&sandbox, "-filetype=obj --link lib.ll --depfile a.d -o a.spv").arg("my $#.ll"));
    assert_eq!(sandbox.read("a.d"), "a.spv: my\\ $$\\#.ll lib.ll\n");
}

#[test]
fn cmake_and_ninja_rebuild_just_what_changed() {
    let sandbox = Sandbox::new("cmake");
    sandbox.copy("templates/cmake", "my app");
    let compiler = format!("-DSPIRV_LLC={}", program("spirv-llc").display());
    run(sandbox.command("cmake").args(["-GNinja", "-S", "my app", "-B", "my build", &compiler]));
    let build = || {
        let log = run(sandbox.command("cmake").args(["--build", "my build"]));
        let mut names: Vec<_> = log.lines().filter_map(|line| Some(line.split_once("Compiling shader ")?.1)).collect();
        names.sort();
        (names.join(" "), log.contains("no work to do"))
    };
    assert_eq!(build(), ("clear squares".into(), false));
    assert_eq!(build(), (String::new(), true));
    sandbox.replace("my app/shaders/squares.ll", "mul i32", "add i32");
    assert_eq!(build(), ("squares".into(), false));
    sandbox.replace("my app/shaders/common.ll", "(i32 0, i32 0,", "(i32 0, i32 4,");
    assert_eq!(build(), ("clear squares".into(), false));
    assert_eq!(build(), (String::new(), true));

    assert_mentions(sandbox.read("my build/shaders/clear.json"), &["\"binding\": 4"]);
    run(llc(&sandbox, "--verify --spirv-val --target-env vulkan1.2").arg("my build/shaders/squares.spv"));
    let size = fs::metadata(sandbox.path("my build/shaders/squares.spv")).unwrap().len();
    assert_mentions(
        run(&mut Command::new(sandbox.path("my build/app"))),
        &[&format!("squares: SPIR-V 1.5, {size} bytes")],
    );
}

#[test]
fn make_follows_every_name_that_a_depfile_accepts() {
    let sandbox = Sandbox::new("make");
    sandbox.write("Makefile", "out.spv:\n\t@echo outdated\ninclude out.d\n");
    let mut refused = String::new();
    for c in (' '..='~').filter(|c| !c.is_alphanumeric() && *c != '/') {
        let name = format!("a{c}b.ll");
        sandbox.write(&name, ir::storing(1));
        if !llc(&sandbox, "-o out.spv --depfile out.d").arg(&name).output().unwrap().status.success() {
            refused.push(c);
            continue;
        }
        assert_eq!(run(sandbox.command("make").arg("-s")), "", "{name}");
        File::open(sandbox.path(&name)).unwrap().set_modified(SystemTime::now() + Duration::from_secs(1)).unwrap();
        assert_eq!(run(sandbox.command("make").arg("-s")), "outdated\n", "{name}");
    }
    assert_eq!(refused, "*;=?[|");
}

#[test]
fn cmake_refuses_a_name_that_make_would_misread() {
    for name in ["a;b.ll", "a|b.ll"] {
        let sandbox = Sandbox::new("cmake-names");
        sandbox.copy("templates/cmake", "app");
        sandbox.write(&format!("app/shaders/{name}"), ir::storing(1));
        sandbox.replace("app/CMakeLists.txt", "shaders/clear.ll", &format!("\"shaders/{name}\""));
        let compiler = format!("-DSPIRV_LLC={}", program("spirv-llc").display());
        let printed = fail(sandbox.command("cmake").args(["-GUnix Makefiles", "-Sapp", "-Bbuild", &compiler]));
        assert_mentions(printed, &["a build rule cannot hold", name]);
    }
}
