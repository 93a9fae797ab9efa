use spirv_shader::glam::{Mat3, Vec2, Vec3, Vec4};
use spirv_shader::{ByteAddressableBuffer, RuntimeArray, TypedBuffer, float, spirv};

/// It fits neither std140 nor std430.
#[repr(C)]
pub struct Lens {
    pub gain: f32,
    pub turn: Mat3,
    pub shifts: [f32; 2],
}

#[repr(C)]
pub struct Spark {
    pub place: Vec3,
    pub cell: [u16; 2],
    pub charge: i8,
    pub is_lit: bool,
    pub age: u16,
}

#[spirv(compute(threads(2)))]
pub fn layouts(
    #[spirv(local_invocation_index)] index: u32,
    #[spirv(uniform, descriptor_set = 0, binding = 0)] lens: &Lens,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] sparks: &mut [Spark],
) {
    let count = sparks.len() as u16;
    let spark = &mut sparks[index as usize];
    spark.place = lens.turn * spark.place * lens.gain + lens.shifts[index as usize];
    spark.cell[1] += spark.cell[0];
    spark.is_lit = spark.charge < 0;
    spark.age += count;
}

#[spirv(compute(threads(2)))]
pub fn descriptor_arrays(
    #[spirv(local_invocation_index)] index: u32,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] lists: &RuntimeArray<TypedBuffer<[u32]>>,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] sums: &mut [TypedBuffer<u32>; 2],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 2)] weights: &RuntimeArray<u32>,
) {
    let index = index as usize;
    *sums[index] = unsafe { lists.index(index).iter().sum::<u32>() * weights.index(index) };
}

#[spirv(compute(threads(1)))]
pub fn bytes(#[spirv(storage_buffer, descriptor_set = 0, binding = 0)] words: &mut [u32]) {
    let start = words[0];
    let mut buffer = ByteAddressableBuffer::from_mut_slice(words);
    unsafe {
        let vector: Vec4 = buffer.load(start);
        buffer.store(start + 16, [vector.w, vector.x + vector.y]);
        buffer.store(start + 20, Vec2::ONE);
    }
}

#[spirv(compute(threads(1)))]
pub fn packing(#[spirv(storage_buffer, descriptor_set = 0, binding = 0)] words: &mut [u32; 5]) {
    words[0] = float::vec2_to_f16x2(float::f16x2_to_vec2(words[0]) * 2.0);
    words[1] = float::vec4_to_u8x4_unorm(1.0 - float::u8x4_to_vec4_unorm(words[1]));
    words[2] = float::vec4_to_u8x4_snorm(-float::u8x4_to_vec4_snorm(words[2]));
    words[3] = float::vec2_to_u16x2_unorm(1.0 - float::u16x2_to_vec2_unorm(words[3]));
    words[4] = float::vec2_to_u16x2_snorm(-float::u16x2_to_vec2_snorm(words[4]));
}
