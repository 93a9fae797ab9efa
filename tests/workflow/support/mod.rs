//! Scratch folders, and commands that must succeed.

pub mod app;
pub mod ir;
pub mod project;
pub mod stage;
pub mod watcher;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use spirv_build::Build;

/// Generous, because other tests keep the processors busy.
pub const TIMEOUT: Duration = Duration::from_secs(120);

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// `spirv-watch` or `spirv-llc`, built from the checkout.
pub fn program(name: &str) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        run(Command::new(env!("CARGO"))
            .args(["build", "-p", "spirv-watch", "--target-dir"])
            .arg(target)
            .current_dir(checkout()));
        target.join("debug")
    });
    FOLDER.join(name)
}

fn outcome(command: &mut Command, should_succeed: bool) -> (String, String) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}; use scripts/test"));
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    let is_expected = if should_succeed { output.status.success() } else { output.status.code() > Some(0) };
    assert!(is_expected && !stderr.contains("panicked"), "{command:?}: {}\n{stdout}{stderr}", output.status);
    (stdout, stderr)
}

/// Runs a command that must succeed, and returns its standard output.
pub fn run(command: &mut Command) -> String {
    outcome(command, true).0
}

/// Runs a command that must succeed, and returns its standard error.
pub fn log(command: &mut Command) -> String {
    outcome(command, true).1
}

/// Runs a command that must fail without crashing, and returns its standard error.
pub fn fail(command: &mut Command) -> String {
    outcome(command, false).1
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < TIMEOUT, "timed out waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A process that does not outlive its test.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, name: &str) {
        run(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub type Tree = BTreeMap<String, Vec<u8>>;

/// The files below `folder`, by their paths from it.
pub fn tree(folder: &Path) -> Tree {
    let mut files = Tree::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap();
        match fs::read(entry.path()) {
            Ok(bytes) => files.extend([(name, bytes)]),
            Err(_) => {
                files.extend(tree(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)))
            }
        }
    }
    files
}

/// The same without the cache, which holds times.
pub fn outputs(folder: &Path) -> Tree {
    tree(folder).into_iter().filter(|(path, _)| !path.contains(".spirv-cache")).collect()
}

/// A folder outside the checkout. Its path is the same in every run, so that cargo's artefacts do not pile up. It is
/// kept if the test fails.
pub struct Sandbox(PathBuf);

impl Sandbox {
    pub fn new(name: &str) -> Self {
        let checkout = BuildHasherDefault::<DefaultHasher>::default().hash_one(checkout());
        let folder = env::temp_dir().join(format!("spirv-workflow-{checkout:x}-{name}"));
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();
        Self(folder.canonicalize().unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert_mentions(&text, &[old]);
        self.write(path, text.replace(old, new));
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Makes a symbolic link, in place of any that is there.
    pub fn link(&self, path: &str, target: &str) {
        let _ = fs::remove_file(self.path(path));
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path))).unwrap();
    }

    /// Copies a folder of the checkout.
    pub fn copy(&self, from: &str, to: &str) {
        for (path, bytes) in tree(&checkout().join(from)).iter().filter(|(path, _)| !path.starts_with("target/")) {
            self.write(&format!("{to}/{path}"), bytes);
        }
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0);
        command
    }

    /// Builds `shaders` into `out`, in this process.
    pub fn build(&self) -> Build {
        let mut build = Build::new(self.path("shaders"));
        build.out_dir(self.path("out")).rerun_if_changed(false);
        build
    }

    /// Builds with both validators, and returns the shaders that had to be compiled.
    pub fn compile(&self) -> Vec<String> {
        self.build().spirv_val("spirv-val").try_compile().unwrap_or_else(|error| panic!("{error}")).compiled
    }

    pub fn error(&self) -> String {
        self.build().try_compile().unwrap_err().to_string()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if !thread::panicking() {
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}
