//! How fast the modules run, beside LLVM's and glslang's for the same HLSL.

use std::fs;
use std::time::Duration;

use anyhow::{Error, Result, ensure};
use execution_tests::tools::lower_hlsl;
use execution_tests::vulkan::{Pass, Resource, Work};
use spirv_backend::{Compiled, Options, Source};

use crate::process::{GLSLANG, LLVM_23, read_module};
use crate::{Setup, own_file, row};

/// With the workgroups of each. All read floats at binding 0, and write floats at binding 1.
const KERNELS: [(&str, [u32; 3]); 5] = [
    ("matrix_product", [24, 24, 1]),
    ("reduction", [4096, 1, 1]),
    ("n_body", [64, 1, 1]),
    ("blur", [64, 64, 1]),
    ("ray_march", [64, 64, 1]),
];
const FLOATS: usize = 1 << 20;
/// The modules take turns, so that a slow spell of the machine hits them alike.
const ROUNDS: usize = 8;

pub fn run(setup: &Setup) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let input = Resource::storage(&(0..FLOATS).map(|_| rng.f32()).collect::<Vec<_>>());
    let output = Resource::storage(&vec![0.0_f32; FLOATS]);
    for (kernel, groups) in KERNELS {
        let mut pass = Pass::new(Work::Dispatch(groups));
        pass.bindings.extend([((0, 0), vec![&input]), ((0, 1), vec![&output])]);
        let mut modules = modules(setup, kernel)?;
        let mut results = modules.iter().map(|(_, module)| {
            pass.time(std::slice::from_ref(module), 1);
            output.read::<f32>()
        });
        let ours = results.next().unwrap_or_default();
        let right: Vec<_> = [true].into_iter().chain(results.map(|theirs| agree(&ours, &theirs))).collect();
        modules = modules.into_iter().zip(right).filter_map(|(module, right)| right.then_some(module)).collect();
        ensure!(modules.len() > 1, "no peer confirms our result for {kernel}");

        let mut times = vec![Duration::MAX; modules.len()];
        for (index, (_, module)) in (0..ROUNDS).flat_map(|_| modules.iter().enumerate()) {
            times[index] = times[index].min(pass.time(std::slice::from_ref(module), 5));
        }
        for ((peer, _), time) in modules.iter().zip(&times).skip(1) {
            row(kernel, "ms", times[0].as_secs_f64() * 1e3, (peer, time.as_secs_f64() * 1e3));
        }
    }
    Ok(())
}

/// Ours, then those of the peers that make a valid one.
fn modules(setup: &Setup, kernel: &str) -> Result<Vec<(&'static str, Compiled)>> {
    let hlsl = own_file(&format!("kernels/{kernel}.hlsl"));
    let text = lower_hlsl(&[("k.comp", &fs::read_to_string(&hlsl)?)], "").map_err(Error::msg)?;
    let ir = setup.scratch("k.ll");
    fs::write(&ir, &text)?;
    let module = setup.scratch("k.spv");
    let ours = spirv_backend::compile(&Source::new(kernel, text), &Options::default())?;
    let mut modules = vec![("ours", ours.clone())];
    for (peer, input) in [(LLVM_23, &ir), (GLSLANG, &hlsl)] {
        let words = peer.compile(input, &module).and_then(|_| read_module(&module));
        match words.and_then(|words| Ok(spirv_backend::validate::validate(&words, ours.environment).map(|()| words)?)) {
            Ok(words) => {
                let mut theirs: Compiled = ours.clone();
                theirs.words = words;
                modules.push((peer.name, theirs));
            }
            Err(_) => println!("{kernel}: {} makes no valid module", peer.name),
        }
    }
    Ok(modules)
}

/// Rounding differs between compilers, and at the edge of a marched shape it changes a pixel altogether.
fn agree(ours: &[f32], theirs: &[f32]) -> bool {
    let written = ours.iter().filter(|&&value| value != 0.0).count();
    let close = |(a, b): &(&f32, &f32)| (*a - *b).abs() <= 1e-2 * a.abs().max(1.0);
    (ours.len() - ours.iter().zip(theirs).filter(close).count()) * 100 < written
}
