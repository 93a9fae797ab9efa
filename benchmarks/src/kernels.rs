//! How fast our modules run, from HLSL and from Rust, beside LLVM's and glslang's for the HLSL.

use std::process::Command;
use std::time::Duration;
use std::{fs, slice};

use anyhow::{Error, Result, ensure};
use execution_tests::tools::lower_hlsl;
use execution_tests::vulkan::{Pass, Resource, Work};
use spirv_backend::validate::validate;
use spirv_backend::{Compiled, Options, Source};

use crate::process::{GLSLANG, LLVM_23, cost, read_module, with_wasm_toolchain};
use crate::{Setup, crate_file, row};

/// It reads floats at binding 0, and writes floats at binding 1.
struct Kernel {
    name: &'static str,
    workgroups: [u32; 3],
}

const KERNELS: [Kernel; 5] = [
    Kernel { name: "matrix_product", workgroups: [24, 24, 1] },
    Kernel { name: "reduction", workgroups: [4096, 1, 1] },
    Kernel { name: "n_body", workgroups: [64, 1, 1] },
    Kernel { name: "blur", workgroups: [64, 64, 1] },
    Kernel { name: "ray_march", workgroups: [64, 64, 1] },
];
const FLOATS: usize = 1 << 20;
/// The modules take turns, so that a slow spell of the machine hits them alike.
const ROUNDS: usize = 8;

/// One module for a kernel.
struct Entrant {
    /// The language for ours, and the compiler for a peer's.
    name: &'static str,
    is_ours: bool,
    module: Compiled,
    best: Duration,
}

pub fn run(setup: &Setup) -> Result<()> {
    let mut watch = Command::new("spirv-watch");
    watch.arg(crate_file("kernels/rust")).arg("--once").arg("--out-dir").arg(setup.scratch("kernels"));
    cost(with_wasm_toolchain(&mut watch)?)?;

    let mut rng = fastrand::Rng::with_seed(1);
    let input = Resource::storage(&(0..FLOATS).map(|_| rng.f32()).collect::<Vec<_>>());
    for kernel in KERNELS {
        let mut entrants = entrants(setup, kernel.name)?;
        let (expected, _) = kernel.run(&entrants[0].module, &input, 1);
        for wrong in entrants.extract_if(.., |entrant| !agree(&expected, &kernel.run(&entrant.module, &input, 1).0)) {
            ensure!(!wrong.is_ours, "our module from {} is wrong for {}", wrong.name, kernel.name);
        }
        ensure!(entrants.iter().any(|entrant| !entrant.is_ours), "no peer confirms our result for {}", kernel.name);

        for _ in 0..ROUNDS {
            for entrant in &mut entrants {
                let (_, time) = kernel.run(&entrant.module, &input, 5);
                entrant.best = entrant.best.min(time);
            }
        }
        let milliseconds = |entrant: &Entrant| entrant.best.as_secs_f64() * 1e3;
        let (ours, peers): (Vec<_>, Vec<_>) = entrants.iter().partition(|entrant| entrant.is_ours);
        for entrant in ours {
            let what = format!("{}, from {}", kernel.name, entrant.name);
            peers.iter().for_each(|peer| row(&what, "ms", milliseconds(entrant), (peer.name, milliseconds(peer))));
        }
    }
    Ok(())
}

impl Kernel {
    /// What the module writes into a buffer of zeros, and the time of its fastest run.
    fn run(&self, module: &Compiled, input: &Resource, runs: usize) -> (Vec<f32>, Duration) {
        let output = Resource::storage(&vec![0.0_f32; FLOATS]);
        let mut pass = Pass::new(Work::Dispatch(self.workgroups));
        pass.bindings.extend([((0, 0), vec![input]), ((0, 1), vec![&output])]);
        let time = pass.time(slice::from_ref(module), runs);
        (output.read(), time)
    }
}

/// Ours, then those of the peers that make a valid module.
fn entrants(setup: &Setup, kernel: &str) -> Result<Vec<Entrant>> {
    let hlsl = crate_file(&format!("kernels/{kernel}.hlsl"));
    let text = lower_hlsl(&[("k.comp", &fs::read_to_string(&hlsl)?)], "").map_err(Error::msg)?;
    let ir = setup.scratch("k.ll");
    fs::write(&ir, &text)?;
    let compiled = spirv_backend::compile(&Source::new(kernel, text), &Options::default())?;
    let entrant = |name, is_ours, words| {
        let mut module = compiled.clone();
        module.words = words;
        Entrant { name, is_ours, module, best: Duration::MAX }
    };
    let from_rust = read_module(&setup.scratch(&format!("kernels/{kernel}.spv")))?;
    let mut entrants = vec![entrant("HLSL", true, compiled.words.clone()), entrant("Rust", true, from_rust)];
    let output = setup.scratch("k.spv");
    for (peer, input) in [(LLVM_23, &ir), (GLSLANG, &hlsl)] {
        match peer.compile(input, &output).and_then(|_| read_module(&output)) {
            Ok(words) if validate(&words, compiled.environment).is_ok() => {
                entrants.push(entrant(peer.name, false, words))
            }
            _ => println!("{kernel}: {} makes no valid module", peer.name),
        }
    }
    Ok(entrants)
}

/// Rounding differs between compilers, and at the edge of a marched shape it changes a pixel altogether.
fn agree(ours: &[f32], theirs: &[f32]) -> bool {
    let written = ours.iter().filter(|&&value| value != 0.0).count();
    let close = |(a, b): &(&f32, &f32)| (*a - *b).abs() <= 1e-2 * a.abs().max(1.0);
    (ours.len() - ours.iter().zip(theirs).filter(close).count()) * 100 < written
}
