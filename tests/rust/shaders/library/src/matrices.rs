use spirv_shader::cooperative_matrix::{COLUMN_MAJOR, CooperativeMatrix, Half, ROW_MAJOR, mul_add};
use spirv_shader::spirv;

/// Sums the products of pairs of 8 by 8 matrices, and then appends how many elements an invocation holds.
#[spirv(compute(threads(8)))]
pub fn multiply(
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] lefts: &[[Half; 64]],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] rights: &[[Half; 64]],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 2)] output: &mut [f32],
) {
    let mut sum = CooperativeMatrix::splat(0.5);
    for (left, right) in lefts.iter().zip(rights) {
        let left = unsafe { CooperativeMatrix::<_, _, 8, 8>::load(left, ROW_MAJOR, 8) };
        let right = unsafe { CooperativeMatrix::<_, _, 8, 8>::load(right, COLUMN_MAJOR, 8) };
        sum = mul_add(left, right, sum);
    }
    unsafe { sum.store(output, ROW_MAJOR, 8) };
    output[64] = sum.length() as f32;
}
