//! Each feature of Vulkan shaders, executed.

mod atomics;
mod bindings;
mod buffers;
mod drivers;
mod floats;
mod handles;
mod images;
mod libraries;
mod linking;
mod modules;
mod ordinary;
mod padded_matrices;
mod pointers;
mod sampling;
mod semantics;
mod stages;
mod waves;

mod operations {
    use execution_tests::operations::check;

    #[test]
    fn integers() {
        check(include_str!("../../operations/integers.txt"));
    }

    #[test]
    fn floats() {
        check(include_str!("../../operations/floats.txt"));
    }

    #[test]
    fn vectors_and_matrices() {
        check(include_str!("../../operations/vectors.txt"));
    }

    #[test]
    fn spv_intrinsics() {
        check(include_str!("../../operations/spv.txt"));
    }
}
