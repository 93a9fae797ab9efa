//! Types that OpenCL C lacks, but optimisers and other front ends make.

use execution_tests::kernel::{Argument, Range, bytes, launch};
use execution_tests::tools::compile;
use spirv_backend::Options;

/// Runs a body on the buffer `%data`, and returns what that holds afterwards.
fn run(body: &str, data: Vec<u8>) -> Vec<u8> {
    let ir = format!(
        "target triple = \"spirv64\"\ndefine spir_kernel void @k(ptr addrspace(1) %data) {{\n{body}\nret void\n}}"
    );
    launch(&compile(&ir, &Options::default()).words, "k", Range::group(1), &[Argument::Buffer(data)]).remove(0)
}

#[test]
fn an_integer_of_any_size_touches_only_its_own_bytes() {
    for size in [3, 6, 9, 10, 11, 14] {
        let body = "%old = load T, ptr addrspace(1) %data\n%new = lshr T %old, 8\nstore T %new, ptr addrspace(1) %data";
        let mut expected = vec![0xee; 16];
        expected[size - 1] = 0;
        assert_eq!(run(&body.replace('T', &format!("i{}", 8 * size)), vec![0xee; 16]), expected);
    }
}

#[test]
fn zeros_are_counted_in_vectors_of_any_length() {
    let body = "%words = load <5 x i32>, ptr addrspace(1) %data, align 4
        %zeros = call <5 x i32> @llvm.cttz.v5i32(<5 x i32> %words, i1 false)
        store <5 x i32> %zeros, ptr addrspace(1) %data, align 4";
    assert_eq!(run(body, bytes(&[1, 2, 12, 0, 256])), bytes(&[0, 1, 2, 32, 8]));
}
