//! `cargo build` after one edit in a very large folder, beside the first release.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::large::{CLOSING, OPENING};
use crate::process::{Cost, best_of, cost};
use crate::{Setup, crate_file, row};

const FIRST_RELEASE: &str = "e28bb95";
const SHADERS: usize = 10_000;
/// Shaders come in such numbers as permutations, which have far fewer interfaces.
const INTERFACES: usize = 100;

const MAIN: &str = r#"mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }
fn main() { println!("{}", shaders::ALL.iter().map(|shader| shader.spirv.len()).sum::<usize>()); }"#;

pub fn run(setup: &Setup) -> Result<()> {
    let checkout = crate_file("..");
    let release = setup.scratch("release");
    cost(Command::new("git").args(["clone", "--no-checkout"]).args([&checkout, &release]))?;
    cost(Command::new("git").args(["checkout", FIRST_RELEASE]).current_dir(&release))?;

    let ours = App::new(setup.scratch("app"), &checkout)?;
    let peer = App::new(setup.scratch("released-app"), &release)?;
    let [ours, peer] = best_of(3, [&|| ours.edit_and_build(), &|| peer.edit_and_build()])?;
    row("one edit among 10,000 shaders", "CPU s", ours.milliseconds / 1e3, (FIRST_RELEASE, peer.milliseconds / 1e3));
    Ok(())
}

struct App {
    folder: PathBuf,
    edits: Cell<usize>,
}

impl App {
    fn new(folder: PathBuf, checkout: &Path) -> Result<Self> {
        fs::create_dir_all(folder.join("shaders"))?;
        fs::create_dir_all(folder.join("src"))?;
        let package = "package = { name = 'app', edition = '2024' }";
        let dependency = format!("build-dependencies.spirv-build.path = {:?}", checkout.join("spirv-build"));
        fs::write(folder.join("Cargo.toml"), format!("{package}\n{dependency}\n"))?;
        fs::copy(checkout.join("Cargo.lock"), folder.join("Cargo.lock"))?;
        fs::write(folder.join("build.rs"), "fn main() { spirv_build::compile_dir(\"shaders\"); }")?;
        fs::write(folder.join("src/main.rs"), MAIN)?;
        let app = Self { folder, edits: Cell::new(0) };
        (0..SHADERS).try_for_each(|index| app.write_shader(index, 1))?;
        app.build()?;
        Ok(app)
    }

    /// Each edit changes the length of the module.
    fn edit_and_build(&self) -> Result<Cost> {
        self.edits.update(|edits| edits + 1);
        self.write_shader(SHADERS / 2, 1 + self.edits.get())?;
        self.build()
    }

    fn write_shader(&self, index: usize, steps: usize) -> Result<()> {
        let opening = OPENING.replace("(i32 0, i32 0,", &format!("(i32 0, i32 {},", index % INTERFACES));
        let step = |n| format!("  %s{n} = add i32 %v{n}, {index}\n  %v{} = mul i32 %s{n}, %v{n}\n", n + 1);
        let body: String = (0..steps).map(step).collect();
        let text = format!("{opening}{body}  store i32 %v{steps}{CLOSING}");
        Ok(fs::write(self.folder.join(format!("shaders/s{index}.ll")), text)?)
    }

    fn build(&self) -> Result<Cost> {
        let mut cargo = Command::new("cargo");
        cargo.env_remove("CARGO_PROFILE_DEV_DEBUG").env_remove("CARGO_INCREMENTAL");
        cost(cargo.args(["build", "--target-dir=target"]).current_dir(&self.folder))
    }
}
