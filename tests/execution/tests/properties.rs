//! Random programs compute what a model on the host does. `SEEDS=1000..2000` tries others, or more.

use execution_tests::generate::{Program, flow, integers, memory};

fn check(count: u64, generate: impl Fn(u64) -> Program) {
    let chosen = std::env::var("SEEDS").ok().map(|range| {
        let (start, end) = range.split_once("..").expect("SEEDS is a range, such as 0..100");
        start.parse().unwrap()..end.parse().unwrap()
    });
    for seed in chosen.unwrap_or(0..count) {
        generate(seed).check(seed);
    }
}

#[test]
fn any_control_flow() {
    check(40, |seed| flow(seed, 2 + seed as usize % 23));
}

#[test]
fn any_use_of_memory() {
    check(16, |seed| memory(seed, 16));
}

#[test]
fn integers_of_any_width() {
    check(24, |seed| integers(seed, 12));
}
