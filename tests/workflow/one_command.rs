//! Hot reload with nothing to name or install.

use crate::support::app::{App, REPORTING_APP};
use crate::support::project::Project;
use crate::support::watcher::{Watcher, command};
use crate::support::{assert_mentions, eventually, fail, ir, log, outputs, run};

#[test]
fn an_app_watches_its_own_shaders_and_hands_over_to_its_twin() {
    let project = Project::new("in-app", r#"spirv_build::Build::new("gpu").name("shaders").line_info(true).compile()"#);
    let dependencies = "spirv-reload = '0.1'\nspirv-watch = { version = '0.1', default-features = false }\n";
    project.write("Cargo.toml", project.read("Cargo.toml") + dependencies);
    project.write("gpu/a.ll", ir::storing(700_001));
    project.write_main(REPORTING_APP);
    run(&mut project.cargo(&["build"]));
    let start = || App::start(project.command(project.executable()).current_dir("/"));

    let first = start();
    first.wait_for(&[" 700001,"]);
    project.write("gpu/a.ll", ir::storing(700_002));
    first.wait_for(&[" 700002,"]);
    let second = start();
    second.wait_for(&[" 700002,"]);
    project.write("gpu/a.ll", ir::BROKEN);
    first.wait_for(&["gpu/a.ll:2:3"]);
    second.wait_for(&["gpu/a.ll:2:3"]);
    drop(first);
    project.write("gpu/a.ll", ir::storing(700_003));
    second.wait_for(&[" 700003,"]);
}

#[test]
fn at_the_root_of_a_workspace_the_watcher_finds_every_member() {
    let project = Project::empty("members");
    project.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['crates/*']");
    for (name, folder) in [("member-game", "shaders"), ("member-editor", "assets/gpu")] {
        let manifest =
            format!("package = {{ name = {name:?}, edition = '2024' }}\nbuild-dependencies.spirv-build = '0.1'");
        project.write(&format!("crates/{name}/Cargo.toml"), manifest);
        project
            .write(&format!("crates/{name}/build.rs"), format!("fn main() {{ spirv_build::compile_dir({folder:?}) }}"));
        project.write(&format!("crates/{name}/src/lib.rs"), "");
        project.write(&format!("crates/{name}/{folder}/a.ll"), ir::storing(1));
    }
    run(&mut project.cargo(&["build"]));
    let sources = ["crates/member-game/shaders/a.ll", "crates/member-editor/assets/gpu/a.ll"];
    assert_mentions(log(&mut command(&project, &["--once"])), &sources);
    assert_mentions(fail(&mut command(&project, &["--once", "--out-dir=out"])), &["this project has 2"]);

    let watcher = Watcher::start(&project, &[]);
    watcher.next("finished");
    project.write(sources[1], ir::storing(2));
    assert_eq!(watcher.next("compiled")["dir"], "crates/member-editor/assets/gpu");
    project.write(sources[0], ir::storing(3));
    let published = || outputs(&project.path("crates/member-game/target/spirv-watch/shaders"));
    eventually("the other member follows", || published()["a.spv"] == ir::module(&ir::storing(3)));
}
