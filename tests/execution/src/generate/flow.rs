//! Arbitrary control-flow graphs, most of them irreducible, through which each invocation takes a path of its own.
//!
//! Each block stirs its number and a dominator's value into a hash, which picks the next block. Once the fuel is
//! spent, every block takes its first edge, which leads forwards.

use fastrand::Rng;

use super::Program;

const INVOCATIONS: usize = 8;
const FUEL: u32 = 40;

/// A graph of up to 64 blocks.
pub fn flow(seed: u64, blocks: usize) -> Program {
    let mut rng = Rng::with_seed(seed);
    // The number `blocks` is the exit. No edge leads to block 0.
    let successors: Vec<Vec<usize>> = (0..blocks)
        .map(|block| {
            let forward = rng.usize(block + 1..=blocks.min(block + 2));
            let others = rng.choice([0, 1, 1, 1, 2, 4]).unwrap();
            [forward].into_iter().chain((0..others).map(|_| rng.usize(1..=blocks))).collect()
        })
        .collect();
    let borrowed: Vec<Option<usize>> = (0..blocks)
        .map(|block| rng.choice((0..blocks).filter(|&other| dominates(&successors, other, block)).collect::<Vec<_>>()))
        .collect();

    let mut program = Program { input: (0..INVOCATIONS).map(|_| rng.u32(..)).collect(), ..Program::default() };
    program.line("%row = call i32 @row()\n%start = call i32 @in(i32 %row)\nbr label %b0");
    let mut order: Vec<usize> = (0..blocks).collect();
    rng.shuffle(&mut order);
    for block in order {
        program.line(text(&successors, block, borrowed[block]));
    }
    program.line(format!("{}\nput i32 %hash.in{blocks}\nput i32 %steps.in{blocks}", head(&successors, blocks)));
    program.rows = program.input.iter().map(|&start| model(&successors, &borrowed, start)).collect();
    program
}

/// Whether `above` strictly dominates a reachable block.
fn dominates(successors: &[Vec<usize>], above: usize, block: usize) -> bool {
    let reaches = |avoided| {
        let mut seen = 0_u128;
        let mut pending = vec![0];
        while let Some(next) = pending.pop() {
            if Some(next) != avoided && seen >> next & 1 == 0 {
                seen |= 1 << next;
                pending.extend(successors.get(next).into_iter().flatten());
            }
        }
        seen >> block & 1 == 1
    };
    above != block && reaches(None) && !reaches(Some(above))
}

/// A block's label and phis, which have an entry for each edge.
fn head(successors: &[Vec<usize>], block: usize) -> String {
    let sources =
        || (0..).zip(successors).flat_map(|(from, to)| to.iter().filter(|&&to| to == block).map(move |_| from));
    let phi = |name: &str, initial: &str| {
        let entries: Vec<_> = sources().map(|from: usize| format!("[ %{name}{from}, %b{from} ]")).collect();
        let value = if entries.is_empty() {
            format!("add i32 {initial}, 0")
        } else {
            format!("phi i32 {}", entries.join(", "))
        };
        format!("%{name}.in{block} = {value}")
    };
    format!("b{block}:\n{}\n{}", phi("hash", "%start"), phi("steps", "0"))
}

fn text(successors: &[Vec<usize>], n: usize, borrowed: Option<usize>) -> String {
    let terminator = match successors[n][..] {
        [only] => format!("br label %b{only}"),
        [first, second] => {
            format!("%first{n} = icmp eq i32 %edge{n}, 0\nbr i1 %first{n}, label %b{first}, label %b{second}")
        }
        [default, ref cases @ ..] => {
            let cases: String = (1..).zip(cases).map(|(edge, to)| format!(" i32 {edge}, label %b{to}")).collect();
            format!("switch i32 %edge{n}, label %b{default} [{cases} ]")
        }
        [] => unreachable!("each block has a forward edge"),
    };
    format!(
        "{head}
        %product{n} = mul i32 %hash.in{n}, 1664525
        %sum{n} = add i32 %product{n}, {n}
        %hash{n} = xor i32 %sum{n}, {borrowed}
        %steps{n} = add i32 %steps.in{n}, 1
        %high{n} = lshr i32 %hash{n}, 16
        %choice{n} = urem i32 %high{n}, {edges}
        %fuelled{n} = icmp ult i32 %steps{n}, {FUEL}
        %edge{n} = select i1 %fuelled{n}, i32 %choice{n}, i32 0
        {terminator}",
        head = head(successors, n),
        borrowed = borrowed.map_or("0".into(), |dominator| format!("%high{dominator}")),
        edges = successors[n].len(),
    )
}

fn model(successors: &[Vec<usize>], borrowed: &[Option<usize>], mut hash: u32) -> Vec<u32> {
    let mut high = vec![0; successors.len()];
    let mut block = 0;
    let mut steps = 0;
    while let Some(edges) = successors.get(block) {
        hash = hash.wrapping_mul(1_664_525).wrapping_add(block as u32)
            ^ borrowed[block].map_or(0, |dominator| high[dominator]);
        high[block] = hash >> 16;
        steps += 1;
        block = edges[if steps < FUEL { high[block] as usize % edges.len() } else { 0 }];
    }
    vec![hash, steps]
}
