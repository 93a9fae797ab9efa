//! Shader crates, through the real cargo and rustc.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use crate::distribution::repository;
use crate::support::app::{App, REPORTING_APP};
use crate::support::project::{Project, target_dir, toolchain, with_toolchain};
use crate::support::watcher::{self, Watcher};
use crate::support::{Sandbox, assert_mentions, checkout, eventually, fail, ir, log, outputs, run};

fn cargo(project: &Project, arguments: &[&str]) -> Command {
    with_toolchain(project.cargo_of(toolchain().join("cargo"), arguments))
}

/// `rest` continues the table of dependencies.
fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = {name:?}\nversion = '0.1.0'\nedition = '2024'\n[dependencies]\n{rest}\n")
}

fn shader_manifest(name: &str, rest: &str) -> String {
    let library = checkout().join("spirv-shader");
    manifest(name, &format!("spirv-std = {{ package = 'spirv-shader', path = {library:?} }}\n{rest}"))
}

/// An entry point that stores `value`.
fn storing(name: &str, value: &str) -> String {
    format!(
        "#[spirv_std::spirv(compute(threads(1)))]
        pub fn {name}(#[spirv(storage_buffer, descriptor_set = 0, binding = 0)] out: &mut u32) {{ *out = {value}; }}\n"
    )
}

/// A shader folder whose modules go into the shared target folder, where the dependencies are built already.
struct Folder {
    sandbox: Sandbox,
    output: PathBuf,
}

impl Folder {
    fn new(name: &str) -> Self {
        let output = target_dir().join("modules").join(name);
        let _ = fs::remove_dir_all(&output);
        Self { sandbox: Sandbox::new(name), output }
    }

    fn watch(&self) -> Command {
        with_toolchain(watcher::command(&self.sandbox, &["--out-dir", self.output.to_str().unwrap()]))
    }

    fn once(&self) -> Command {
        let mut command = self.watch();
        command.arg("--once");
        command
    }

    fn modules(&self) -> Vec<String> {
        outputs(&self.output).into_keys().collect()
    }

    fn stores(&self, module: &str, value: u32) -> bool {
        stores(&self.output.join(module), value)
    }
}

/// The values in these tests are too large to be any other word of a module.
fn stores(module: &Path, value: u32) -> bool {
    fs::read(module).is_ok_and(|bytes| bytes.as_chunks().0.contains(&value.to_le_bytes()))
}

#[test]
fn each_entry_point_of_a_rust_gpu_crate_is_a_module() {
    let folder = Folder::new("entry-points");
    let files = &folder.sandbox;
    files.write("shaders/a.ll", ir::storing(1));
    files.write("shaders/fx/sky/Cargo.toml", shader_manifest("sky-box", "[lib]\ncrate-type = ['dylib']"));
    files.write("shaders/fx/sky/target/left.ll", ir::BROKEN);
    let head = "#![no_std]\n#![deny(warnings)]\n#[cfg(not(target_arch = \"spirv\"))] compile_error!(\"no\");\n";
    let source = format!("{head}{} pub mod r#loop {{ {} }}", storing("main", "700_001"), storing("main", "700_002"));
    files.write("shaders/fx/sky/src/lib.rs", source);
    // Another workspace, whose package has the same name.
    files.write("shaders/twin/Cargo.toml", shader_manifest("sky-box", ""));
    files.write("shaders/twin/src/lib.rs", storing("main", "700_003"));
    run(&mut folder.once());
    assert_eq!(folder.modules(), ["a.spv", "fx/sky/loop/main.spv", "fx/sky/main.spv", "twin/main.spv"]);
    assert!(folder.stores("fx/sky/main.spv", 700_001) && folder.stores("fx/sky/loop/main.spv", 700_002));
    assert!(folder.stores("twin/main.spv", 700_003));
    let printed = log(&mut folder.once());
    assert!(!printed.contains("Cargo.toml") && !printed.contains("Compiled"), "{printed}");

    files.write("shaders/fx/sky/src/lib.rs", storing("other", "700_004"));
    files.write("shaders/spirv.toml", "exclude = 'twin'");
    run(&mut folder.once());
    assert_eq!(folder.modules(), ["a.spv", "fx/sky/other.spv"]);
}

#[test]
fn an_edit_compiles_the_entry_points_that_reach_it() {
    let folder = Folder::new("reach");
    let files = &folder.sandbox;
    files.write("shaders/Cargo.toml", shader_manifest("reach", ""));
    files.write("shaders/src/lib.rs", "pub mod near; pub mod far; pub mod helper;");
    files.write("shaders/src/near.rs", storing("main", "crate::helper::value::<u16>()"));
    files.write("shaders/src/far.rs", storing("main", "700_001"));
    let helper = |value: &str| format!("pub fn value<T>() -> u32 {{ {value} }}");
    files.write("shaders/src/helper.rs", helper("700_002"));
    run(&mut folder.once());
    let edit = |file: &str, text: String| {
        files.write(&format!("shaders/src/{file}.rs"), text);
        let printed = log(&mut folder.once());
        ["near", "far"].map(|module| printed.contains(&format!("Compiled {module}/main")))
    };
    assert_eq!(edit("helper", helper("700_003")), [true, false]);
    assert_eq!(edit("far", storing("main", "700_004")), [false, true]);
    assert!(folder.stores("near/main.spv", 700_003) && folder.stores("far/main.spv", 700_004));

    // No file that `far` has read changes when another comes to define what it calls.
    let declaration = "unsafe extern \"C\" { safe fn fabsf(x: f32) -> f32; }";
    edit("far", storing("main", "fabsf(-1.5).to_bits()") + declaration);
    edit("helper", helper("700_003") + "#[unsafe(no_mangle)] extern \"C\" fn fabsf(_: f32) -> f32 { 2.5 }");
    assert!(folder.stores("far/main.spv", 2.5_f32.to_bits()));

    files.write("shaders/src/helper.rs", helper("missing"));
    assert_mentions(fail(&mut folder.once()), &["cannot find value `missing`"]);
    edit("helper", helper("700_005"));
    assert!(folder.stores("near/main.spv", 700_005) && !folder.stores("far/main.spv", 2.5_f32.to_bits()));
}

#[test]
fn what_cargo_would_overlook_is_rebuilt() {
    let folder = Folder::new("overlooked");
    let files = &folder.sandbox;
    files.write("common/Cargo.toml", manifest("common", ""));
    files.write("common/src/lib.rs", "pub fn value() -> u32 { 700_001 }");
    files.write("older.rs", "pub fn value() -> u32 { 700_002 }");
    File::open(files.path("older.rs")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    files.write("shaders/Cargo.toml", shader_manifest("root", "common.path = '../common'"));
    files.write("shaders/src/lib.rs", storing("main", "common::value() + const { env!(\"EXTRA\").len() as u32 }"));
    run(folder.once().env("EXTRA", ""));
    assert!(folder.stores("main.spv", 700_001));
    files.rename("older.rs", "common/src/lib.rs");
    run(folder.once().env("EXTRA", ""));
    assert!(folder.stores("main.spv", 700_002));
    run(folder.once().env("EXTRA", "12345"));
    assert!(folder.stores("main.spv", 700_007));
}

#[test]
fn settings_choose_features_and_checks_whatever_the_environment_says() {
    let folder = Folder::new("features");
    let files = &folder.sandbox;
    // It lists neither crate.
    files.write("Cargo.toml", "[workspace]\n[profile.dev]\nopt-level = 3");
    files.write(".cargo/config.toml", "build.rustc-workspace-wrapper = 'false'");
    files.write("shaders/own/Cargo.toml", shader_manifest("own", "[workspace]"));
    files.write("shaders/own/src/lib.rs", storing("main", "1"));
    files.write("shaders/sky/Cargo.toml", shader_manifest("sky", "[features]\ndefault = ['sun']\nsun = []\nmoon = []"));
    let flags = ["feature = \"sun\"", "feature = \"moon\"", "debug_assertions", "outer", "not(spirv_shader)"];
    let bits: String = (0..).zip(flags).map(|(bit, flag)| format!("+ ((cfg!({flag}) as u32) << {bit})")).collect();
    files.write("shaders/sky/src/lib.rs", storing("main", &format!("const {{ 700_000 {bits} }}")));
    files.write("shaders/plain/Cargo.toml", shader_manifest("plain", ""));
    files.write("shaders/plain/src/lib.rs", storing("main", "1"));
    for (settings, value) in [
        ("", 700_001),
        ("features = ['moon']", 700_003),
        ("[[override]]\nfiles = 'sky'\ndefault-features = false\ndebug-assertions = true", 700_004),
    ] {
        files.write("shaders/spirv.toml", settings);
        run(folder.once().env("RUSTFLAGS", "--cfg outer").env("RUSTC_WORKSPACE_WRAPPER", "false"));
        assert!(folder.stores("sky/main.spv", value), "{settings}");
    }
    files.write("shaders/spirv.toml", "features = ['mooon']");
    assert_mentions(fail(&mut folder.once()), &["has no feature `mooon`"]);
    files.write("shaders/spirv.toml", "[[override]]\nfiles = 'sky/main'\nfeatures = ['moon']");
    assert_mentions(fail(&mut folder.once()), &["`sky/main`", "name the crate's folder"]);
    assert_eq!(folder.modules(), ["own/main.spv", "plain/main.spv", "sky/main.spv"]);
}

#[test]
fn variants_of_a_crate_differ_in_features() {
    let folder = Folder::new("crate-variants");
    let files = &folder.sandbox;
    files.write("shaders/sky/Cargo.toml", shader_manifest("sky", "[features]\nmoon = []"));
    files.write("shaders/sky/src/lib.rs", storing("main", "const { 700_000 + cfg!(feature = \"moon\") as u32 }"));
    files
        .write("shaders/spirv.toml", "[[override]]\nfiles = 'sky'\nvariants = { day = {}, night.features = ['moon'] }");
    for base in [700_000, 800_000] {
        run(&mut folder.once());
        assert_eq!(folder.modules(), ["sky/main/day.spv", "sky/main/night.spv"]);
        assert!(folder.stores("sky/main/day.spv", base) && folder.stores("sky/main/night.spv", base + 1));
        files.write("shaders/sky/src/lib.rs", files.read("shaders/sky/src/lib.rs").replace("700_000", "800_000"));
    }
}

#[test]
fn the_watcher_follows_path_dependencies_and_shows_what_rustc_says() {
    let folder = Folder::new("watched-crate");
    let files = &folder.sandbox;
    files.write("common/Cargo.toml", manifest("common", ""));
    files.write("common/src/lib.rs", "pub const VALUE: u32 = 700_001;");
    files.write("shaders/sky/Cargo.toml", shader_manifest("sky", "common.path = '../../common'"));
    files.write("shaders/sky/src/lib.rs", storing("main", "common::VALUE") + "fn unused() {}");
    let watcher = Watcher::spawn(&mut folder.watch());
    let warning = ["warning: function `unused` is never used\n", "--> shaders/sky/src/lib.rs:3:4\n"];
    assert_mentions(watcher.next("warning")["message"].as_str().unwrap(), &warning);
    assert!(folder.stores("sky/main.spv", 700_001));

    files.write("common/src/lib.rs", "pub const VALUE: u32 = 0.5;");
    let failure = watcher.next("failed");
    let rendered = failure["rendered"].as_str().unwrap();
    assert!(rendered.starts_with("error[E0308]: mismatched types\n --> common/src/lib.rs:1:24\n"), "{rendered}");
    assert_eq!(failure["diagnostics"][0]["column"], 24);
    assert!(folder.stores("sky/main.spv", 700_001));

    files.write("common/src/lib.rs", "mod absent; pub use absent::VALUE;");
    assert_mentions(&watcher.next("failed")["rendered"], &["absent"]);
    files.write("common/src/absent/mod.rs", "pub const VALUE: u32 = 700_002;");
    eventually("the new file is used", || folder.stores("sky/main.spv", 700_002));

    files.replace("common/Cargo.toml", "[dependencies]", "[dependencies");
    assert_mentions(&watcher.next("failed")["rendered"], &["common/Cargo.toml"]);
    files.write("common/build.rs", "fn main() { std::thread::sleep(std::time::Duration::from_secs(600)); }");
    files.write("common/Cargo.toml", manifest("common", ""));
    watcher.next("building");
    std::thread::sleep(std::time::Duration::from_secs(3));
    files.write("common/build.rs", "fn main() {}");
    files.write("common/src/lib.rs", "pub const VALUE: u32 = 700_003;");
    eventually("a hung build gives way to a save", || folder.stores("sky/main.spv", 700_003));
}

#[test]
fn shader_code_is_built_for_the_architecture_that_rust_gpu_names() {
    let folder = Folder::new("architecture");
    let files = &folder.sandbox;
    files.write("shaders/a.ll", ir::storing(1));
    files.write("common/Cargo.toml", manifest("common", ""));
    files.write("common/src/lib.rs", "#[cfg(target_arch = \"spirv\")] pub const HALF: f32 = 0.5;");
    let dependency = "[target.'cfg(target_arch = \"spirv\")'.dependencies]\ncommon.path = '../../common'";
    files.write("shaders/sky/Cargo.toml", shader_manifest("sky", dependency));
    // glam would not compile if it saw the same.
    let source = r#"#![cfg_attr(target_arch = "spirv", no_std)]
        #![deny(warnings)]
        #[cfg(not(target_arch = "spirv"))]
        compile_error!("this is for the host");
        #[cfg(target_arch = "spirv")]
        use spirv_std::num_traits::Float;
        pub fn wave(at: spirv_std::glam::Vec2) -> f32 { at.x.sin() * common::HALF }"#;
    files.write("shaders/sky/src/lib.rs", source);
    let printed = log(&mut folder.once());
    assert!(printed.contains("sky/Cargo.toml") && !printed.contains("warning"), "{printed}");
}

#[test]
fn settings_choose_fast_maths_and_printed_panics() {
    let folder = Folder::new("float-settings");
    let files = &folder.sandbox;
    files.write("shaders/Cargo.toml", shader_manifest("floats", ""));
    files.write("shaders/src/lib.rs", storing("main", "7 / (f32::from_bits(*out) * 0.1).to_bits()"));
    let marks = ["SignedZeroInfNanPreserve", "NonSemantic.DebugPrintf"];
    for (settings, expected) in [("", [true, false]), ("fast-math = true\nprint-panics = true", [false, true])] {
        files.write("shaders/spirv.toml", settings);
        run(&mut folder.once());
        let text = run(Command::new("spirv-dis").arg(folder.output.join("main.spv")));
        assert_eq!(marks.map(|mark| text.contains(mark)), expected, "{text}");
    }
}

#[test]
fn our_errors_show_the_rust_line_and_the_calls_that_lead_there() {
    let folder = Folder::new("blamed");
    let files = &folder.sandbox;
    files.write("shaders/sky/Cargo.toml", shader_manifest("sky", ""));
    let allocating = "fn boxed(value: u32) -> u32 {\n    /* é */ *Box::new(value)\n}\n";
    files.write("shaders/sky/src/lib.rs", allocating.to_owned() + &storing("main", "boxed(*out)"));
    let printed = fail(&mut folder.once());
    assert_mentions(
        &printed,
        &["--> shaders/sky/src/lib.rs:2:14\n", "2 |     /* é */ *Box::new(value)\n", "called from"],
    );
    assert!(!printed.contains("_ZN") && !printed.contains("_RN"), "{printed}");
}

#[test]
fn only_shader_crates_need_the_target() {
    let folder = Folder::new("no-target");
    let files = &folder.sandbox;
    files.write("rustc", "#!/bin/sh\necho /absent/lib");
    fs::set_permissions(files.path("rustc"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut once = folder.once();
    once.env("RUSTC", files.path("rustc"));
    files.write("shaders/a.ll", ir::storing(1));
    files.write("shaders/sky/src/lib.rs", storing("main", "1"));
    files.write("shaders/sky/Cargo.toml", manifest("sky", ""));
    run(&mut once);
    files.write("shaders/sky/Cargo.toml", manifest("sky", "spirv-std = '0.11'"));
    assert_mentions(log(&mut once), &["rust-gpu's `spirv-std`", "package = \"spirv-shader\""]);
    files.write("shaders/sky/Cargo.toml", shader_manifest("sky", ""));
    assert_mentions(fail(&mut once), &["rustup target add wasm32-unknown-unknown"]);
}

#[test]
fn a_member_of_the_workspace_builds_vendored_and_frozen() {
    let project = Project::new("vendored", r#"spirv_build::compile_dir("shaders")"#);
    let members = "sky.path = 'shaders/sky'\n[workspace]\n[profile.dev.package.sky]\nopt-level = 3\n";
    project.write("Cargo.toml", project.read("Cargo.toml") + members);
    project.write("shaders/sky/Cargo.toml", shader_manifest("sky", ""));
    project.write("shaders/sky/src/lib.rs", storing("main", "700_001") + "fn unused() {}");
    project.write_main(
        r#"let mut host = 0;
        sky::main(&mut host);
        let descriptor = shaders::sky::main::descriptors::OUT;
        println!("{} {} {}", shaders::sky::main::NAME, shaders::sky::main::SPIRV.contains(&host), descriptor.binding);"#,
    );
    let sources = run(&mut cargo(&project, &["vendor"]));
    project.write(".cargo/config.toml", project.read(".cargo/config.toml") + &sources);
    let frozen = |verb| {
        let mut command = cargo(&project, &[verb, "--frozen"]);
        command.env("CARGO_HOME", project.path("empty-home"));
        // In the shared folder, vendored crates and other tests' copies of them would each outdate the other.
        command.env("CARGO_TARGET_DIR", project.path("target"));
        command
    };
    assert_mentions(log(&mut frozen("build")), &["vendored@0.1.0: warning: function `unused` is never used"]);
    let printed = log(frozen("build").arg("--verbose"));
    assert!(!printed.contains("Compiling"), "a second build did something: {printed}");
    assert_eq!(run(&mut frozen("run")), "sky/main true 0\n");
    project.replace("shaders/sky/src/lib.rs", "700_001", "700_002");
    assert_eq!(run(&mut frozen("run")), "sky/main true 0\n");
}

#[test]
fn an_app_on_a_git_url_builds_a_shader_and_reloads_it_on_save() {
    let (_repository, url) = repository("rust-repository");
    let project = Project::new("rust-from-git", r#"spirv_build::compile_dir("shaders")"#);
    project.remove(".cargo");
    let dependencies = format!(
        "spirv-build.git = {url:?}\n[dependencies]\nspirv-reload.git = {url:?}\n\
        spirv-watch = {{ git = {url:?}, default-features = false }}\n"
    );
    project.replace("Cargo.toml", "spirv-build = \"0.1\"\n[dependencies]\n", &dependencies);
    project.write("shaders/sky/Cargo.toml", manifest("sky", &format!("spirv-shader.git = {url:?}")));
    project.write("shaders/sky/src/lib.rs", storing("main", "700_001").replace("spirv_std", "spirv_shader"));
    project.write_main(REPORTING_APP);
    run(&mut cargo(&project, &["build"]));
    let app = App::start(&mut with_toolchain(project.command(project.executable())));
    app.wait_for(&["sky/main", " 700001,"]);
    project.replace("shaders/sky/src/lib.rs", "700_001", "700_002");
    app.wait_for(&["sky/main", " 700002,"]);
    project.replace("shaders/sky/src/lib.rs", "700_002", "0.5");
    app.wait_for(&["error[E0308]"]);
}
