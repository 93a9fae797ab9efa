//! Real `cargo build`s.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::project::Project;
use crate::support::watcher::{self, Watcher};
use crate::support::{Running, assert_mentions, eventually, fail, ir, log, outputs, run, tree};

const COMPILE_DIR: &str = r#"spirv_build::compile_dir("shaders")"#;

/// Checks that a build gives what one from nothing does, and that the next build does nothing.
#[track_caller]
fn assert_like_a_clean_build(project: &Project) -> String {
    let printed = project.run();
    let out_dir = project.out_dir();
    let second = log(&mut project.cargo(&["build", "--verbose"]));
    assert!(!second.contains("Compiling"), "a second build did something: {second}");
    let clean = project.path("clean");
    let _ = fs::remove_dir_all(&clean);
    let unit = |entry: fs::DirEntry| entry.path().join("build-script-build");
    let scripts = fs::read_dir(out_dir.ancestors().nth(2).unwrap()).unwrap().flatten();
    let name = project.executable().file_name().unwrap().to_str().unwrap().to_owned();
    let script =
        scripts.filter(|entry| entry.file_name().to_str().unwrap().starts_with(&name)).map(unit).find(|it| it.exists());
    run(project.command(script.unwrap()).env("OUT_DIR", &clean).env("CARGO_MANIFEST_DIR", project.path("")));
    assert!(outputs(&out_dir) == outputs(&clean), "it differs from a clean build");
    printed
}

#[test]
fn every_kind_of_edit_gives_what_a_clean_build_gives() {
    let project = Project::new("edits", COMPILE_DIR);
    let expect = |shaders: &[(&str, u32)]| {
        let line = |(name, value): &(&str, u32)| format!("{name} {:?}\n", ir::words(&ir::storing(*value)));
        assert_eq!(assert_like_a_clean_build(&project), shaders.iter().map(line).collect::<String>());
    };
    project.write("shaders/a.ll", ir::storing(1));
    expect(&[("a", 1)]);
    project.write("shaders/post/blur.ll", ir::storing(2));
    expect(&[("a", 1), ("post/blur", 2)]);
    project.write("shaders/post/blur.ll", ir::storing(3));
    expect(&[("a", 1), ("post/blur", 3)]);
    project.rename("shaders/post/blur.ll", "shaders/post/soften.ll");
    expect(&[("a", 1), ("post/soften", 3)]);
    project.remove("shaders/post");
    expect(&[("a", 1)]);

    project.write("shaders/b.ll", ir::BROKEN);
    assert_mentions(fail(&mut project.cargo(&["build"])), &["--> shaders/b.ll:2:3", "|   oops"]);
    project.write("shaders/spirv.toml", "exclude = ['b.ll']\nlink = ['lib.ll']");
    project.write("shaders/lib.ll", ir::library("f", 4));
    project.write("shaders/a.ll", ir::calling("f"));
    expect(&[("a", 4)]);
    project.write("shaders/lib.ll", ir::library("f", 5));
    expect(&[("a", 5)]);

    let out_dir = project.out_dir();
    for (path, bytes) in tree(&out_dir) {
        fs::write(out_dir.join(path), &bytes[..bytes.len() / 2]).unwrap();
    }
    project.write("shaders/c.ll", ir::storing(6));
    expect(&[("a", 5), ("c", 6)]);

    project.write("shaders/spirv.toml", "exclude = ['b.ll']\nlink = ['lib.ll']\ntarget = 'vulkan1.1'");
    assert_mentions(assert_like_a_clean_build(&project), &[&format!("a [{}, {},", 0x0723_0203, 0x1_0300)]);
}

#[test]
fn a_killed_build_leaves_nothing_stale() {
    let project = Project::new("killed", COMPILE_DIR);
    let write_all =
        |first: u32| (0..300).for_each(|i| project.write(&format!("shaders/s{i:03}.ll"), ir::storing(first + i)));
    write_all(0);
    let modules = project.out_dir().join("shaders.spirv");

    write_all(1000);
    project.write("shaders/new.ll", ir::storing(7));
    let mut build = Running(project.cargo(&["build"]).process_group(0).stderr(Stdio::null()).spawn().unwrap());
    // Other tests may hold cargo's lock for minutes, so this wait has no limit but the build's own end.
    while !modules.join("new.spv").exists() {
        assert!(build.0.try_wait().unwrap().is_none(), "the build ended without compiling");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    run(Command::new("bash").args(["-c", &format!("kill -KILL -- -{}", build.0.id())]));
    drop(build);

    project.remove("shaders/new.ll");
    write_all(0);
    assert_eq!(assert_like_a_clean_build(&project).lines().count(), 300);
}

#[test]
fn c_code_links_against_the_shaders() {
    let script = r#"spirv_build::Build::new("shaders").c_library("assets").compile();
    spirv_build::Build::new("more/shaders").name("more").compile();
    cc::Build::new().cpp(true).file("user.cpp").include(std::env::var("OUT_DIR").unwrap()).compile("user")"#;
    let project = Project::new("c-library", script);
    project.replace(
        "Cargo.toml",
        r#"spirv-build = "0.1""#,
        "spirv-build = { version = '0.1', features = ['cc'] }\ncc = '1'",
    );
    project.write("shaders/post/blur.ll", ir::storing(1));
    project.write("shaders/z \"??(*\\ é.ll", ir::storing(2));
    project.write("more/shaders/int.ll", ir::storing(3));
    let user = r#"#include <cstdio>
        #include "assets.h"
        extern "C" void list() {
            for (auto &shader : assets_all) std::printf("%s %zu %x\n", shader.name, shader.size, shader.code[0]);
            std::printf("%d\n", assets_all[0].code == assets_post_blur_spv);
        }"#;
    project.write("user.cpp", user);
    project.write_main(
        r#"mod more { include!(concat!(env!("OUT_DIR"), "/more.rs")); }
        unsafe extern "C" { safe fn list(); }
        println!("{}", more::int::NAME);
        list();"#,
    );
    let size = ir::module(&ir::storing(1)).len();
    assert_eq!(project.run(), format!("int\npost/blur {size} 7230203\nz \"??(*\\ é {size} 7230203\n1\n"));
}

#[test]
fn the_watcher_adopts_the_settings_of_the_build_script() {
    let project = Project::new("in-code", r#"spirv_build::Build::new("shaders").target("vulkan1.1").compile()"#);
    project.write("shaders/a.ll", ir::storing(1));
    let watcher = Watcher::spawn(&mut watcher::command(&project, &[]));
    assert_mentions(&watcher.next("warning")["message"], &["found no build of `in-code`"]);

    let watched = || outputs(&project.path("target/spirv-watch/shaders"));
    for (edit, minor) in [("vulkan1.1\")", 3), ("vulkan1.2\").debug_names(false)", 5)] {
        project.replace("build.rs", "vulkan1.1\")", edit);
        let built = outputs(&project.out_dir().join("shaders.spirv"));
        assert_eq!(built["a.spv"][5], minor);
        eventually("the watcher gives the same bytes", || watched() == built);
    }
}

#[test]
fn a_release_build_names_no_folder() {
    let project = Project::new("release", COMPILE_DIR);
    project.write("shaders/a.ll", ir::storing(1));
    project.write_main(r#"println!("{:?}", shaders::RELOAD.0);"#);
    assert_eq!(project.run(), format!("Some({:?})\n", project.path("target/spirv-watch/shaders")));
    let release = "--config=profile.dev.package.release.debug-assertions=false";
    assert_eq!(run(&mut project.cargo(&["run", release])), "None\n");
}

#[test]
fn settings_that_reach_no_shader_are_warnings() {
    let project = Project::new("unused-settings", COMPILE_DIR);
    project.write("shaders/mobile/a.ll", ir::storing(1));
    project.write("shaders/spirv.toml", "[[override]]\nfiles = ['mobile/', 'Mobile/']\nallowed-capabilities = []");
    let misnamed = ["shaders/Spirv.toml", "shaders/mobile/spirv.toml", "shaders/spirv.toml.txt"];
    misnamed.iter().for_each(|path| project.write(path, "target = 'vulkan1.1'"));
    let watched = log(&mut watcher::command(&project, &["--once"]));
    for printed in [watched, log(&mut project.cargo(&["build"]))] {
        misnamed.iter().for_each(|path| assert_mentions(&printed, &[&format!("`{path}` is not read")]));
        assert_mentions(&printed, &["the override for `Mobile/` in `shaders/spirv.toml` matches no shader"]);
        assert!(!printed.contains("`mobile/`"), "{printed}");
    }
}

#[test]
fn shaders_compile_in_parallel_as_far_as_the_jobserver_allows() {
    let project = Project::new("job-budget", r#"spirv_build::Build::new("shaders").threads(4).compile()"#);
    let script = "mkdir ../busy || touch ../overlapped; sleep 0.3; rmdir ../busy; cat $0";
    project.write(
        "shaders/spirv.toml",
        format!("[[front-end]]\nfiles = '*.ll'\ncommand = ['sh', '-c', '{script}', '{{input}}']"),
    );
    for jobs in [1, 3] {
        (0..4).for_each(|i| project.write(&format!("shaders/s{i}.ll"), ir::storing(jobs + i)));
        run(project.cargo(&["build", &format!("--jobs={jobs}")]).env_remove("CARGO_MAKEFLAGS").env_remove("MAKEFLAGS"));
        assert_eq!(project.path("overlapped").exists(), jobs > 1);
    }
}
