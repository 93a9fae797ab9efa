//! Cooperative matrices. Lavapipe's are 8 by 8, for a subgroup of 8.

use execution_tests::shader::pipeline;
use execution_tests::symbols::{ARRAY_BUFFER, Kind, entry, matrix};
use execution_tests::vulkan::{Resource, Work};
use spirv::CooperativeMatrixUse::{MatrixAKHR, MatrixAccumulatorKHR, MatrixBKHR};

const ROW_MAJOR: u32 = 0;
const COLUMN_MAJOR: u32 = 1;

/// The bits of a whole number below 2048 as a `half`.
fn half(number: u32) -> u16 {
    if number == 0 { 0 } else { ((f32::to_bits(number as f32) >> 13) - ((127 - 15) << 10)) as u16 }
}

#[test]
fn products_are_summed_in_a_loop() {
    let left = matrix(Kind::Float, 2, MatrixAKHR);
    let right = matrix(Kind::Float, 2, MatrixBKHR);
    let sum = matrix(Kind::Float, 4, MatrixAccumulatorKHR);
    let body = format!(
        "%factors = descriptor Binding=0: {ARRAY_BUFFER} of half
        %results = descriptor Binding=1: {ARRAY_BUFFER} of float
        %first = call ptr @spirv.contents(i32 %factors)
        %count = call i32 @in(i32 0)
        %start = spirv {sum} CompositeConstruct(float 0.5)
        br label %each
      each:
        %i = phi i32 [0, %entry], [%next, %each]
        %before = phi i32 [%start, %entry], [%after, %each]
        %left.at = getelementptr [128 x half], ptr %first, i32 %i
        %right.at = getelementptr half, ptr %left.at, i32 64
        %left = spirv {left} CooperativeMatrixLoadKHR(ptr %left.at, i32 {ROW_MAJOR}, i32 8)
        %right = spirv {right} CooperativeMatrixLoadKHR(ptr %right.at, i32 {COLUMN_MAJOR}, i32 8)
        %after = spirv {sum} CooperativeMatrixMulAddKHR({left} %left, {right} %right, {sum} %before)
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, %count
        br i1 %more, label %each, label %done
      done:
        %out = call ptr @spirv.contents(i32 %results)
        spirv void CooperativeMatrixStoreKHR(ptr %out, {sum} %after, i32 {ROW_MAJOR}, i32 8)
        put i32 = spirv i32 CooperativeMatrixLengthKHR({sum} %after)"
    );
    let numbers: Vec<u32> = (0..256).map(|index| index * 7 % 11).collect();
    let factors = Resource::storage(&Vec::from_iter(numbers.iter().copied().map(half)));
    let results = Resource::storage(&[0_f32; 64]);
    let test = pipeline([entry("GLCompute LocalSize=8,1,1", "", &body)], Work::Dispatch([1; 3])).needs_vulkan(3);
    assert_eq!(test.input(&[2]).bind(0, &factors).bind(1, &results).run().all::<u32>(), [8]);

    let element = |index: usize| {
        let terms = numbers
            .chunks(128)
            .flat_map(|pair| (0..8).map(move |k| pair[index / 8 * 8 + k] * pair[64 + index % 8 * 8 + k]));
        terms.sum::<u32>() as f32 + 0.5
    };
    assert_eq!(results.read::<f32>(), Vec::from_iter((0..64).map(element)));
}

#[test]
fn a_matrix_is_transposed_through_workgroup_memory() {
    let floats = matrix(Kind::Float, 4, MatrixAccumulatorKHR);
    let body = format!(
        "%buffer = descriptor Binding=0: {ARRAY_BUFFER} of float
        %data = call ptr @spirv.contents(i32 %buffer)
        %before = spirv {floats} CooperativeMatrixLoadKHR(ptr %data, i32 {ROW_MAJOR}, i32 8)
        spirv void CooperativeMatrixStoreKHR(ptr @tile, {floats} %before, i32 {COLUMN_MAJOR}, i32 12)
        call void @spv.group.memory.barrier.with.group.sync()
        %after = spirv {floats} CooperativeMatrixLoadKHR(ptr @tile, i32 {ROW_MAJOR}, i32 12)
        spirv void CooperativeMatrixStoreKHR(ptr %data, {floats} %after, i32 {ROW_MAJOR}, i32 8)"
    );
    let shader = entry("GLCompute LocalSize=8,1,1", "@tile = variable Workgroup: [96 x float]", &body);
    let data = Resource::storage(&Vec::from_iter((0..64).map(|index| index as f32)));
    pipeline([shader], Work::Dispatch([1; 3])).needs_vulkan(3).bind(0, &data).run();
    assert_eq!(data.read::<f32>(), Vec::from_iter((0..64).map(|index| (index % 8 * 8 + index / 8) as f32)));
}
