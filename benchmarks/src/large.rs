//! Time and memory on generated programs far larger than real ones.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use anyhow::Result;
use fastrand::Rng;

use crate::process::{Cost, LLC_22, OURS, best_of};
use crate::{Setup, row};

pub const OPENING: &str = r#"target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"B\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1)
    @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %word = call ptr addrspace(11)
    @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 0)
  %v0 = load i32, ptr addrspace(11) %word
"#;

/// Follows `store i32 VALUE`.
pub const CLOSING: &str = ", ptr addrspace(11) %word\n  ret void\n}\n";

/// Writes a body of some size, which goes from `%v0` to `%v<size>`.
type Generator = fn(&mut dyn Write, usize) -> io::Result<()>;

pub fn run(setup: &Setup) -> Result<()> {
    let write = |generate: Generator, size| -> Result<_> {
        let input = setup.scratch(&format!("{size}.ll"));
        let mut out = BufWriter::new(File::create(&input)?);
        out.write_all(OPENING.as_bytes())?;
        generate(&mut out, size)?;
        write!(out, "  store i32 %v{size}{CLOSING}")?;
        out.flush()?;
        Ok(input)
    };
    let output = setup.scratch("large.spv");
    let rows = |what: &str, ours: Cost, (name, peer): (&str, Cost)| {
        row(&format!("{what}, time"), "ms", ours.milliseconds, (name, peer.milliseconds));
        row(&format!("{what}, memory"), "MB", ours.megabytes, (name, peer.megabytes));
    };
    let line = write(straight_line, 50_000)?;
    let [ours, peer] = best_of(15, [&|| OURS.compile(&line, &output), &|| LLC_22.compile(&line, &output)])?;
    rows("50,000 lines", ours, (LLC_22.name, peer));
    let small = write(tangle, 2_000)?;
    let large = write(tangle, 20_000)?;
    let [small, large] = best_of(15, [&|| OURS.compile(&small, &output), &|| OURS.compile(&large, &output)])?;
    rows("20,000 blocks", large, ("2,000 blocks", small));
    Ok(())
}

/// Arithmetic in which each result is used.
fn straight_line(out: &mut dyn Write, lines: usize) -> io::Result<()> {
    let mut rng = Rng::with_seed(1);
    for line in 0..lines {
        let operation = ["add", "mul", "xor", "sub"][line % 4];
        let other = match line.checked_sub(rng.usize(2..8)) {
            Some(earlier) if rng.bool() => format!("%v{earlier}"),
            _ => rng.u32(2..1000).to_string(),
        };
        writeln!(out, "  %v{} = {operation} i32 %v{line}, {other}", line + 1)?;
    }
    Ok(())
}

/// Each block branches to the next, and to one nearby in either direction. That makes most loops irreducible. The
/// blocks are written in any order.
fn tangle(out: &mut dyn Write, blocks: usize) -> io::Result<()> {
    let mut rng = Rng::with_seed(1);
    let others: Vec<_> = (0..blocks).map(|n| rng.usize(n.saturating_sub(6).max(1)..=blocks.min(n + 12))).collect();
    let mut order: Vec<_> = (1..blocks).collect();
    rng.shuffle(&mut order);
    writeln!(out, "  br label %b0")?;
    for n in [0].into_iter().chain(order).chain([blocks]) {
        writeln!(out, "b{n}:")?;
        if n > 0 {
            let sources = (n.saturating_sub(12)..blocks.min(n + 7)).filter(|&from| others[from] == n).chain([n - 1]);
            let incoming: Vec<_> = sources.map(|from| format!("[ %out{from}, %b{from} ]")).collect();
            writeln!(out, "  %v{n} = phi i32 {}", incoming.join(", "))?;
        }
        if let Some(other) = others.get(n) {
            writeln!(out, "  %m{n} = mul i32 %v{n}, 1664525\n  %out{n} = add i32 %m{n}, {n}")?;
            writeln!(out, "  %c{n} = icmp ult i32 %out{n}, {}", rng.u32(1..))?;
            writeln!(out, "  br i1 %c{n}, label %b{}, label %b{other}", n + 1)?;
        }
    }
    Ok(())
}
