//! Builds folders of shader crates.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use execution_tests::vulkan::Module;

pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

/// A module from `shaders/`, such as `library/images/levels`.
#[track_caller]
pub fn module(name: &str) -> Module {
    static SHADERS: LazyLock<Built> = LazyLock::new(|| Built::new(&Path::new(PACKAGE).join("shaders")));
    SHADERS.module(name)
}

/// A folder that lasts from one run to the next, as the caches in it do.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust-tests").join(name)
}

pub struct Built {
    pub modules: HashMap<String, Module>,
    pub errors: String,
}

impl Built {
    pub fn new(folder: &Path) -> Self {
        let toolchain = PathBuf::from(env::var_os("SPIRV_TEST_RUST").expect("run the tests through scripts/test"));
        let output = scratch("modules").join(folder.file_name().unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_rust-tests"));
        command.env("CARGO", toolchain.join("cargo")).env("RUSTC", toolchain.join("rustc"));
        let printed = command.arg(folder).arg(&output).output().unwrap();
        let errors = String::from_utf8(printed.stderr).unwrap();
        assert!(printed.status.success(), "{errors}");

        let load = |line: &str| {
            let [name, module, interface] = Vec::from_iter(line.split('\t')).try_into().unwrap();
            let words = bytemuck::pod_collect_to_vec(&fs::read(output.join(module)).unwrap());
            (name.to_owned(), with_requirements(&words, &fs::read_to_string(output.join(interface)).unwrap()))
        };
        Self { modules: str::from_utf8(&printed.stdout).unwrap().lines().map(load).collect(), errors }
    }

    #[track_caller]
    pub fn module(&self, name: &str) -> Module {
        let Some(module) = self.modules.get(name) else { panic!("`{name}` was not built:\n{}", self.errors) };
        module.clone()
    }
}

/// The device gets just what the module's interface asks for.
fn with_requirements(words: &[u32], interface: &str) -> Module {
    let needs = |prefix| {
        let facts = interface.lines().filter_map(|fact| fact.strip_prefix("needs\t")?.strip_prefix(prefix));
        Vec::from_iter(facts.filter_map(|rest| rest.split(['\t', ')']).next()))
    };
    let vulkan_minor = needs("the Vulkan version\t(1, ")[0].parse().unwrap();
    Module::new(words, vulkan_minor, &needs("device feature "), &needs("device extension "))
}
