//! Buffers, and memory behind device addresses.

use bytemuck::{cast, cast_slice};
use execution_tests::vulkan::{Resource, address};

use crate::{ONE_GROUP, dispatch, pass, run};

fn words(address: u64) -> [u32; 2] {
    cast(address)
}

#[test]
fn buffers_have_the_host_s_layout() {
    let lens = Resource::uniform(&[2.0_f32, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 100.0, 200.0]);
    let spark = |place: [f32; 3], cell: [u16; 2], charge: i8, is_lit: bool, age: u16| {
        [cast_slice(&place), cast_slice(&cell), &[charge as u8, is_lit.into()], &age.to_le_bytes()].concat()
    };
    let before = [spark([1.0, 2.0, 3.0], [5, 6], -1, false, 10), spark([0.0; 3], [0x101, 0xff], 1, true, 0xff)];
    let after =
        [spark([106.0, 102.0, 104.0], [5, 11], -1, true, 12), spark([200.0; 3], [0x101, 0x200], 1, false, 0x101)];
    let sparks = Resource::storage(&before.concat());
    dispatch("library/buffers/layouts", &[&lens, &sparks]);
    assert_eq!(sparks.read::<u8>(), after.concat());
}

#[test]
fn each_invocation_picks_its_own_buffer() {
    // Equally long, since lavapipe gives all of a subgroup the length of one buffer, despite `NonUniform`.
    let lists = [Resource::storage(&[1_u32, 2, 3]), Resource::storage(&[10_u32, 15, 25])];
    let sums = [Resource::storage(&[0_u32]), Resource::storage(&[0_u32])];
    let weights = Resource::storage(&[2_u32, 3]);
    let mut pass = pass(ONE_GROUP, &[]);
    pass.bindings.extend([((0, 0), Vec::from_iter(&lists)), ((0, 1), Vec::from_iter(&sums)), ((0, 2), vec![&weights])]);
    run(&pass, &["library/buffers/descriptor_arrays"]);
    assert_eq!(sums.each_ref().map(|sum| sum.read::<u32>()[0]), [12, 150]);
}

#[test]
fn a_byte_buffer_takes_any_type_and_checks_its_end() {
    let buffer = Resource::storage(&[f32::from_bits(4), 1.0, 2.0, 3.0, 4.0, 0.0, 0.0]);
    dispatch("library/buffers/bytes", &[&buffer]);
    assert_eq!(buffer.read::<f32>()[5..], [4.0, 3.0]);
}

#[test]
fn packed_floats_equal_the_host_s() {
    let mut words = [0xc100_3c01_u32, 0x00ff_8033, 0x807f_01c0, 0x1234_ffff, 0x8000_0123];
    let buffer = Resource::storage(&words);
    dispatch("library/buffers/packing", &[&buffer]);
    library_shaders::buffers::packing(&mut words);
    assert_eq!(buffer.read::<u32>(), words);
}

#[test]
fn device_addresses_take_arithmetic_loads_stores_and_atomics() {
    let source = Resource::storage(&[[1.0_f32, 2.0, 3.0], [4.0; 3], [5.0; 3], [6.0; 3]]);
    let target = Resource::storage(&[[0.0_f32; 3]; 4]);
    let totals = Resource::storage(&[100_u32; 2]);
    let mut pass = pass(ONE_GROUP, &[]);
    pass.addressed = vec![&source, &target, &totals];
    pass.push_constants = [address(0), address(1), address(2) + 4].map(words).concat();
    run(&pass, &["library/addresses/scale"]);
    assert_eq!(target.read::<[f32; 3]>(), [[12.0; 3], [10.0; 3], [8.0; 3], [2.0, 4.0, 6.0]]);
    assert_eq!(totals.read::<u32>(), [100, 110]);
}

#[test]
fn device_addresses_link_a_tree_across_buffers() {
    let node = |less: u64, greater: u64, key: u32| [words(less), words(greater), [key, 0]];
    let trunk = Resource::storage(&[node(address(1), address(0) + 24, 50), node(0, 0, 70)]);
    let branch = Resource::storage(&[node(0, address(1) + 24, 20), node(0, 0, 30)]);
    let keys = Resource::storage(&[30_u32, 50, 60, 70]);
    let mut pass = pass(ONE_GROUP, &[&keys]);
    pass.addressed = vec![&trunk, &branch];
    pass.push_constants = words(address(0)).to_vec();
    run(&pass, &["library/addresses/search"]);
    assert_eq!(keys.read::<u32>(), [2, 0, u32::MAX, 1]);
    let visits = |nodes: &Resource| Vec::from_iter(nodes.read::<[u32; 6]>().iter().map(|node| node[5]));
    assert_eq!([visits(&trunk), visits(&branch)], [[1, 1], [0, 1]]);
}

#[test]
fn a_slice_of_device_memory_is_a_slice_like_any_other() {
    let far = Resource::storage(&[100_u32, 200, 300]);
    let near = Resource::storage(&[0_u32, 0, 0, 10, 20]);
    let mut pass = pass(ONE_GROUP, &[&near]);
    pass.addressed = vec![&far];
    pass.push_constants = words(address(0)).to_vec();
    run(&pass, &["library/addresses/choose"]);
    assert_eq!(near.read::<u32>()[..3], [600, 30, 9]);
}

#[test]
fn iterators_walk_device_memory() {
    for mut left in [[1_u32, 9, 4, 30, 2, 8], [2, 9, 4, 3, 2, 8]] {
        let right = [4_u32, 0, 25, 6, 0, 3];
        let buffers = [left, right].map(|words| Resource::storage(&words));
        let results = Resource::storage(&[0_u32; 8]);
        let mut pass = pass(ONE_GROUP, &[&results]);
        pass.addressed = Vec::from_iter(&buffers);
        pass.push_constants = [address(0), address(1)].map(words).concat();
        run(&pass, &["library/addresses/iterate"]);
        assert_eq!(results.read::<u32>(), library_shaders::addresses::walk(&mut left, &right));
        assert_eq!(buffers[0].read::<u32>(), left);
    }
}
