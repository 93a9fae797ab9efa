//! Generated programs leave the same words on the device as on the host. `SEEDS=100..200` tries others.

use std::fs;
use std::path::Path;
use std::process::Command;

use execution_tests::generate::seeds;
use execution_tests::vulkan::{Resource, Work};
use rust_tests::generate::{PRELUDE, program};

use crate::modules::{Built, PACKAGE, scratch};
use crate::pass;

const INVOCATIONS: usize = 16;

type Rows = [[u32; 8]; INVOCATIONS];

/// Each seed's module has this beside the program. The same crate is the host's program too.
const ENTRY_POINT: &str = "
#[cfg(spirv_shader)]
#[spirv_shader::spirv(compute(threads(8)))]
pub fn main(
    #[spirv(global_invocation_id)] id: [u32; 3],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[[u32; 8]],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [[u32; 8]],
) {
    run(&input[id[0] as usize], &mut output[id[0] as usize]);
}";

fn input(seed: u64) -> Rows {
    let mut random = fastrand::Rng::with_seed(seed);
    [(); INVOCATIONS].map(|()| [(); 8].map(|()| random.u32(..) >> random.choice([0, 0, 16, 29]).unwrap()))
}

fn write_crate(folder: &Path, seeds: &[u64]) {
    let mut root = format!("#![allow(warnings, unconditional_panic)]\n{PRELUDE}\n");
    fs::create_dir_all(folder.join("src")).unwrap();
    for seed in seeds {
        root += &format!("pub mod seed{seed};\n");
        fs::write(folder.join(format!("src/seed{seed}.rs")), program(*seed) + ENTRY_POINT).unwrap();
    }
    let manifest = format!(
        "package = {{ name = 'generated', edition = '2024' }}
         dependencies.spirv-shader.path = '{PACKAGE}/../../spirv-shader'
         [workspace]"
    );
    fs::write(folder.join("src/lib.rs"), root).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("spirv.toml"), "spirv-val = true").unwrap();
    fs::copy(Path::new(PACKAGE).join("../../Cargo.lock"), folder.join("Cargo.lock")).unwrap();
}

fn run_on_host(folder: &Path, seeds: &[u64]) -> Vec<Rows> {
    let programs: String = seeds.iter().map(|&seed| format!("(seed{seed}::run, {:?}),", input(seed))).collect();
    let main = format!(
        "fn main() {{
            let programs: &[(fn(&[u32; 8], &mut [u32; 8]), [[u32; 8]; {INVOCATIONS}])] = &[{programs}];
            for (run, input) in programs.iter().flat_map(|(run, rows)| rows.iter().map(move |row| (run, row))) {{
                let mut output = [0; 8];
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(input, &mut output)));
                output.iter().for_each(|word| println!(\"{{word}}\"));
            }}
        }}"
    );
    let source = folder.join("src/host.rs");
    fs::write(&source, fs::read_to_string(folder.join("src/lib.rs")).unwrap() + &main).unwrap();
    let executable = scratch("host");
    let mut rustc = Command::new("rustc");
    assert!(
        rustc
            .args(["--edition=2024", "-Coverflow-checks=off", "-o"])
            .args([&executable, &source])
            .status()
            .unwrap()
            .success()
    );
    let printed = Command::new(executable).env("RUST_BACKTRACE", "0").output().unwrap().stdout;
    let words: Vec<u32> = str::from_utf8(&printed).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    bytemuck::pod_collect_to_vec(&words)
}

#[test]
fn generated_programs_agree_with_the_host() {
    let seeds = Vec::from_iter(seeds(24));
    let folder = scratch("generated");
    write_crate(&folder, &seeds);
    let expected = run_on_host(&folder, &seeds);
    assert_eq!(expected.len(), seeds.len());
    let built = Built::new(&folder);

    let agrees = |seed: u64, expected: &Rows| {
        let Some(module) = built.modules.get(&format!("seed{seed}/main")) else { return false };
        let input = Resource::storage(&input(seed));
        let output = Resource::storage(&Rows::default());
        pass(Work::Dispatch([INVOCATIONS as u32 / 8, 1, 1]), &[&input, &output]).run(std::slice::from_ref(module));
        output.read::<[u32; 8]>() == expected
    };
    let failed =
        Vec::from_iter(seeds.iter().zip(&expected).filter(|(seed, rows)| !agrees(**seed, rows)).map(|(seed, _)| seed));
    assert!(failed.is_empty(), "{}the seeds {failed:?} fail; their programs are in {}", built.errors, folder.display());
}
