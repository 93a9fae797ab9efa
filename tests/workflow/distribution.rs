//! The crates, programs, templates and examples, used from outside the checkout.

use std::fs;
use std::process::Command;

use crate::support::project::{Project, target_dir};
use crate::support::{Sandbox, assert_mentions, checkout, ir, log, outputs, run, tree};
use crate::window::{assert_validated, validated};

const CRATES: [&str; 4] = ["spirv-backend", "spirv-build", "spirv-reload", "spirv-watch"];

/// A program that takes our crates from `source`, the inside of a dependency's braces.
fn consumer(name: &str, source: impl Fn(&str) -> String) -> Project {
    let script = r#"println!("cargo:warning=compiled {:?}", spirv_build::Build::new("shaders").compile().compiled)"#;
    let project = Project::new(name, script);
    project.remove(".cargo");
    let dependencies = format!(
        "spirv-build = {{ {} }}\n[dependencies]\nspirv-reload = {{ {} }}\n",
        source("spirv-build"),
        source("spirv-reload")
    );
    project.replace("Cargo.toml", "spirv-build = \"0.1\"\n[dependencies]\n", &dependencies);
    project.write("shaders/a.ll", ir::storing(1));
    project.write_main(r#"println!("{:?}", spirv_reload::Reloader::new(shaders::RELOAD).words("a").unwrap());"#);
    project
}

/// What the installed watcher prints.
fn watch_once(project: &Project) -> String {
    let mut watch = project.command(project.path("installed/bin/spirv-watch"));
    log(watch.args(["--once", "--out-dir=out"]).env("CARGO_TARGET_DIR", target_dir()))
}

/// Runs the consumer, installs the programs with `arguments`, and checks that all three give the same module.
fn check(project: &Project, arguments: &[&str]) {
    assert_eq!(project.run(), format!("{:?}\n", ir::words(&ir::storing(1))));
    run(project.cargo(&["install", "--debug", "--root=installed"]).args(arguments));
    let printed = watch_once(project);
    assert!(!printed.contains("warning"), "{printed}");
    run(project.command(project.path("installed/bin/spirv-llc")).args([
        "-filetype=obj",
        "shaders/a.ll",
        "-o",
        "out/b.spv",
    ]));
    assert_eq!(Vec::from_iter(outputs(&project.path("out")).into_values()), vec![ir::module(&ir::storing(1)); 2]);
}

/// A git repository with the checkout's crates, and its URL.
pub fn repository(name: &str) -> (Sandbox, String) {
    let repository = Sandbox::new(name);
    for file in ["Cargo.toml", "Cargo.lock"] {
        repository.write(file, fs::read(checkout().join(file)).unwrap());
    }
    let manifest = repository.read("Cargo.toml");
    let members = manifest.split_once("members = [").unwrap().1.split_once(']').unwrap().0;
    // Cargo reads every manifest of a repository, the templates' too.
    for folder in members.split('"').skip(1).step_by(2).map(|member| member.trim_end_matches("/*")).chain(["templates"])
    {
        repository.copy(folder, folder);
    }
    // With fixed dates, the same sources make the same commit, which cargo has built already.
    for line in
        ["init --quiet", "add .", "-c user.name=test -c user.email= -c commit.gpgsign=false commit --message=test"]
    {
        let dates = ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2020-01-01T00:00:00Z"));
        run(repository.command("git").args(line.split(' ')).envs(dates));
    }
    let url = format!("file://{}", repository.path("").display());
    (repository, url)
}

#[test]
fn the_crates_work_from_a_git_url() {
    let (_repository, url) = repository("repository");
    // In the shared target folder, `cargo install` would reuse what it built from an earlier commit.
    let arguments = ["--locked", "--git", &url, "--target-dir=install-target", "spirv-watch"];
    check(&consumer("from-git", |_| format!("git = {url:?}")), &arguments);
}

#[test]
fn the_crates_work_as_cargo_packages_them() {
    let packages = Sandbox::new("packages");
    let mut package = Command::new(env!("CARGO"));
    package.args(["package", "--no-verify", "--allow-dirty", "--target-dir"]).arg(packages.path("target"));
    run(package.args(CRATES.map(|name| format!("--package={name}"))).current_dir(checkout()));
    let unpacked = |name: &str| packages.path(&format!("{name}-{}", env!("CARGO_PKG_VERSION")));
    for name in CRATES {
        // Fresh times, since packaging gives every version of a file the same one.
        run(packages
            .command("tar")
            .arg("-xmf")
            .arg(format!("target/package/{name}-{}.crate", env!("CARGO_PKG_VERSION"))));
    }
    let project = consumer("from-packages", |_| "version = '0.1'".to_owned());
    let patches: String =
        CRATES[..3].iter().map(|name| format!("{name} = {{ path = {:?} }}\n", unpacked(name))).collect();
    project.write(".cargo/config.toml", format!("[patch.crates-io]\n{patches}"));
    let config = project.path(".cargo/config.toml");
    check(&project, &["--path", unpacked("spirv-watch").to_str().unwrap(), "--config", config.to_str().unwrap()]);

    // Cargo keeps `OUT_DIR` when a path dependency changes, so only the key can tell that the compiler is another.
    let build = || log(&mut project.cargo(&["build"]));
    project.write("build.rs", project.read("build.rs") + "// edited\n");
    assert_mentions(build(), &["compiled []"]);
    for name in ["spirv-backend", "spirv-build"] {
        let source = unpacked(name).join("src/lib.rs");
        fs::write(&source, fs::read_to_string(&source).unwrap() + "// edited\n").unwrap();
        assert_mentions(build(), &[r#"compiled ["a"]"#]);
    }
    assert_mentions(watch_once(&project), &["their modules may differ"]);
}

/// A copy of a cargo template. The workspace leaves those out, so their formatting and lints are checked here.
pub fn template(name: &str) -> Project {
    let project = Project::empty(name);
    project.copy(&format!("templates/{name}"), ".");
    let has_crates = tree(&project.path("shaders")).keys().any(|path| path.ends_with("Cargo.toml"));
    let project = if has_crates { project.with_wasm() } else { project };
    assert_tidy(&project);
    project
}

pub fn assert_tidy(project: &Project) {
    run(project.cargo(&["fmt", "--check", "--", "--config-path"]).arg(checkout()));
    // Unlike `cargo clippy`, this reuses the dependencies that are built anyway.
    let lints = log(project.cargo(&["build"]).env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"));
    assert!(!lints.contains("--> "), "{lints}");
}

#[test]
fn the_compute_template_works_when_copied() {
    let project = template("compute");
    run(&mut project.cargo(&["build"]));
    let output = validated(&mut project.command(project.executable())).output().unwrap();
    assert_validated(&String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout), "[2.5, 5.0, 7.5, 10.0]\n");
}

/// `cargo generate` prefers `X.liquid` to `X`, and treats every file as a Liquid template.
#[test]
fn the_templates_give_cargo_generate_only_the_name_to_fill_in() {
    for name in ["compute", "hot-reload", "rust", "wgpu-window"] {
        let mut files = tree(&checkout().join("templates").join(name));
        let liquid = String::from_utf8(files.remove("Cargo.toml.liquid").unwrap()).unwrap();
        assert_eq!(liquid.replace("{{project-name}}", name).as_bytes(), files["Cargo.toml"]);
        for (path, bytes) in files {
            assert!(!bytes.windows(2).any(|pair| pair == b"{{" || pair == b"{%"), "Liquid would change {path}");
        }
    }
}

/// A copy of an example, with the template that it shares code with.
pub fn example(name: &str, package: &str) -> Project {
    let project = Project::empty(package);
    project.copy(&format!("examples/{name}"), ".");
    project.copy("templates", "templates");
    project.replace("Cargo.toml", &format!("example-{name}"), package);
    project.replace("Cargo.toml", "../..", checkout().to_str().unwrap());
    for manifest in tree(&project.path("shaders")).into_keys().filter(|path| path.ends_with("Cargo.toml")) {
        project.replace(&format!("shaders/{manifest}"), "../../../..", checkout().to_str().unwrap());
    }
    project.write("src/main.rs", project.read("src/main.rs").replace("../../../templates", "../templates"));
    let settings = std::fs::read_to_string(project.path("shaders/spirv.toml")).unwrap_or_default();
    project.write("shaders/spirv.toml", format!("spirv-val = true\n{settings}"));
    project.clean();
    project
}

#[test]
fn the_examples_print_their_shaders_and_compute_the_right_values() {
    let listing = example("inspect", "inspect-copy").run();
    assert_mentions(
        listing,
        &["0x07230203", "post/blur: ", "\"blurred\": StorageBuffer at set 0, binding 1", "16 bytes"],
    );

    let project = example("compute", "particles");
    run(&mut project.cargo(&["build"]));
    let output = validated(&mut project.command(project.executable())).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_validated(&printed);
    assert_mentions(printed, &["all 1000 particles agree with the host"]);
}
