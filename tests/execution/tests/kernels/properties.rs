//! Random kernels compute what a model on the host does. `SEEDS=1000..2000` tries others, or more.

use execution_tests::generate::{flow, integers, memory, seeds};

#[test]
fn any_control_flow() {
    seeds(8).for_each(|seed| flow(seed, 2 + seed as usize % 23).check_as_kernel(seed));
}

#[test]
fn any_use_of_memory() {
    seeds(12).for_each(|seed| memory(seed, 16).check_as_kernel(seed));
}

#[test]
fn integers_of_any_width() {
    seeds(8).for_each(|seed| integers(seed, 12).check_as_kernel(seed));
}
