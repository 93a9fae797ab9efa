//! Compile time and code size on real shaders.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::process::{Compiler, LLC_22, LLVM_23, OURS, best_of, read_module};
use crate::{Setup, row};

#[derive(Default)]
struct Totals {
    milliseconds: f64,
    instructions: f64,
}

pub fn run(setup: &Setup) -> Result<()> {
    for (folder, peer) in [("hlsl-clang22", LLC_22), ("hlsl-O3", LLVM_23)] {
        let (files, [ours, theirs]) = compare(setup, [(folder, &OURS), (folder, &peer)])?;
        let mean = ours.milliseconds / files;
        let peer_mean = theirs.milliseconds / files;
        row(&format!("{folder}, mean of {files} processes"), "ms", mean, (peer.name, peer_mean));
        row(&format!("{folder}, instructions"), "", ours.instructions, (peer.name, theirs.instructions));
    }
    let (_, [plain, optimised]) = compare(setup, [("hlsl-O0", &OURS), ("hlsl-O3", &OURS)])?;
    row("hlsl-O0, instructions", "", plain.instructions, ("ours for -O3", optimised.instructions));
    Ok(())
}

/// Sums over the files that both sides have and compile, and counts them.
fn compare(setup: &Setup, sides: [(&str, &Compiler); 2]) -> Result<(f64, [Totals; 2])> {
    let mut files = 0.0;
    let mut totals = <[Totals; 2]>::default();
    let output = setup.scratch("out.spv");
    for shader in setup.shaders(sides[0].0)? {
        let measured = sides.map(|(folder, compiler)| {
            let input = setup.corpus.join(folder).join(shader.file_name()?);
            let [cost] = best_of(3, [&|| compiler.compile(&input, &output)]).ok()?;
            Some((cost, code_size(&output).ok()?))
        });
        if let [Some(first), Some(second)] = measured {
            files += 1.0;
            for (total, (cost, size)) in totals.iter_mut().zip([first, second]) {
                total.milliseconds += cost.milliseconds;
                total.instructions += size as f64;
            }
        }
    }
    ensure!(files > 0.0, "no file compiles with both {} and {}", sides[0].1.name, sides[1].1.name);
    Ok((files, totals))
}

/// The instructions from the first function on.
pub fn code_size(module: &Path) -> Result<usize> {
    const HEADER_WORDS: usize = 5;
    const OP_FUNCTION: u32 = 54;
    let words = read_module(module)?;
    let next = |&at: &usize| Some(at + (words[at] >> 16).max(1) as usize).filter(|&next| next < words.len());
    Ok(std::iter::successors(Some(HEADER_WORDS), next).skip_while(|&at| words[at] & 0xffff != OP_FUNCTION).count())
}
