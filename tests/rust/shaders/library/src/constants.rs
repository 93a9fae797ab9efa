use spirv_shader::arch::workgroup_memory_barrier_with_group_sync;
use spirv_shader::spirv;

#[spirv(compute(threads(1)))]
pub fn scalars(
    #[spirv(spec_constant(id = 0, default = -3))] signed: i32,
    #[spirv(spec_constant(id = 1, default = 0.5))] float: f32,
    #[spirv(spec_constant(id = 2))] truth: bool,
    #[spirv(spec_constant(id = 3, default = 9))] pair: [u32; 2],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] output: &mut [f32; 5],
) {
    *output = [signed as f32, float, truth.into(), pair[0] as f32, pair[1] as f32];
}

/// Each invocation sums the first numbers of those that the workgroup has reversed.
#[spirv(compute(threads(width)))]
pub fn sizes(
    #[spirv(local_invocation_index)] index: u32,
    #[spirv(workgroup, length = width)] shared: &mut [u32],
    #[spirv(private, length = depth)] own: &mut [u32],
    #[spirv(spec_constant(id = 0, default = 2))] width: u32,
    #[spirv(spec_constant(id = 1, default = 1))] depth: u32,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] numbers: &mut [u32],
) {
    shared[(width - 1 - index) as usize] = numbers[index as usize];
    workgroup_memory_barrier_with_group_sync();
    own.copy_from_slice(&shared[..depth as usize]);
    numbers[index as usize] = own.iter().sum::<u32>() + index;
}
