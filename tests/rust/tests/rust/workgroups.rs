//! What invocations do together, and the constants that shape their workgroups.

use crate::modules::module;
use execution_tests::vulkan::{Op, Resource};
use half::f16;

use crate::{ONE_GROUP, dispatch, pass, run};

#[test]
fn barriers_order_workgroup_memory() {
    let numbers = Resource::storage(&Vec::from_iter(1..=32_u32));
    dispatch("library/groups/prefix_sum", &[&numbers]);
    assert_eq!(numbers.read::<u32>(), Vec::from_iter((1..=32).map(|last| last * (last + 1) / 2)));
}

#[test]
fn a_panic_between_barriers_ends_only_its_own_invocation() {
    for (shader, merges_barriers) in [("counted_relay", false), ("open_relay", true)] {
        let name = format!("library/groups/{shader}");
        let sums = Resource::storage(&[0_u32; 8]);
        dispatch(&name, &[&Resource::storage(&Vec::from_iter(0..13_u32)), &sums]);
        // Invocation 7 panics in round 2, and 5 and 6 in round 3. What each fetched last stays in the tile.
        assert_eq!(sums.read::<u32>(), [1006, 1012, 1018, 1024, 1025, 18, 14, 0], "{shader}");
        assert_eq!(module(&name).count(Op::AtomicLoad) > 0, merges_barriers, "{shader}");
    }
}

#[test]
fn atomics_count_every_invocation() {
    let tally = Resource::storage(&[0_u32; 6]);
    dispatch("library/groups/atomics", &[&tally]);
    assert_eq!(tally.read::<u32>(), [16, -10_i32 as u32, 0x5555_5555, 1, 7, 8.0_f32.to_bits()]);
}

#[test]
fn subgroups_combine_their_active_invocations() {
    let rows = Resource::storage(&[[0_u32; 8]; 8]);
    dispatch("library/groups/subgroups", &[&rows]);
    for (lane, row) in (0_u32..).zip(rows.read::<[u32; 8]>()) {
        let [combined, parcel] = if lane % 2 == 1 { [7, 0] } else { [12, lane + 11] };
        assert_eq!(row, [(0..lane).sum(), combined, 0xf << (lane & 4), 0xaa, parcel, (lane == 0).into(), 2, lane ^ 3]);
    }
}

#[test]
fn specialisation_constants_have_defaults_and_can_be_set() {
    let output = Resource::storage(&[0.0_f32; 5]);
    let mut pass = pass(ONE_GROUP, &[&output]);
    run(&pass, &["library/constants/scalars"]);
    assert_eq!(output.read::<f32>(), [-3.0, 0.5, 0.0, 9.0, 9.0]);
    pass.spec_constants = vec![(0, 4), (1, 2.5_f32.to_bits()), (2, 1), (4, 6)];
    run(&pass, &["library/constants/scalars"]);
    assert_eq!(output.read::<f32>(), [4.0, 2.5, 1.0, 9.0, 6.0]);
}

#[test]
fn specialisation_constants_size_workgroups_and_arrays() {
    let numbers = Resource::storage(&[10_u32, 20, 30, 40, 50, 60]);
    let mut pass = pass(ONE_GROUP, &[&numbers]);
    run(&pass, &["library/constants/sizes"]);
    assert_eq!(numbers.read::<u32>(), [20, 21, 30, 40, 50, 60]);
    pass.spec_constants = vec![(0, 5), (1, 3)];
    run(&pass, &["library/constants/sizes"]);
    assert_eq!(numbers.read::<u32>(), [120, 121, 122, 123, 124, 60]);
}

#[test]
fn cooperative_matrices_accumulate_in_a_loop() {
    let mut random = fastrand::Rng::with_seed(0);
    let [lefts, rights] = [(); 2].map(|()| Vec::from_iter((0..2 * 64).map(|_| f32::from(random.i8(-4..4)))));
    let halves = |floats: &[f32]| Resource::storage(&Vec::from_iter(floats.iter().copied().map(f16::from_f32)));
    let output = Resource::storage(&[0.0_f32; 65]);
    dispatch("library/matrices/multiply", &[&halves(&lefts), &halves(&rights), &output]);

    let element = |index: usize| {
        let terms = [0, 64].into_iter().flat_map(|matrix| matrix..matrix + 8);
        terms.map(|term| lefts[term + index / 8 * 8] * rights[term + index % 8 * 8]).sum::<f32>() + 0.5
    };
    assert_eq!(output.read::<f32>(), Vec::from_iter((0..64).map(element).chain([8.0])));
}

#[test]
fn debug_printf_reaches_the_layer() {
    let mut pass = pass(ONE_GROUP, &[]);
    pass.push_constants = vec![26];
    assert_eq!(pass.printed(&[module("library/printing/values")]), ["26 is 1a, 100% {sure}", "-26 at 0.5, 26.0"]);
}

#[test]
fn a_panic_prints_its_text_and_its_place() {
    let expected = [(0, 12, "100% empty"), (1, 13, "{} is too few"), (2, 14, "at least three"), (5, 15, "bounds")];
    for (number, line, text) in expected {
        let mut pass = pass(ONE_GROUP, &[]);
        pass.push_constants = vec![number];
        let printed = pass.printed(&[module("library/printing/panics")]).concat();
        assert!(printed.contains(&format!("src/printing.rs:{line}: ")) && printed.contains(text), "{printed}");
    }
}
