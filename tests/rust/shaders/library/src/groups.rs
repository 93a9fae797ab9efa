use spirv_shader::arch::*;
use spirv_shader::glam::{UVec2, uvec2};
use spirv_shader::memory::{Scope, Semantics};
use spirv_shader::{ScalarComposite, spirv};

const DEVICE: u32 = Scope::Device as u32;
const RELAXED: u32 = Semantics::NONE.bits();

#[spirv(compute(threads(32)))]
pub fn prefix_sum(
    #[spirv(local_invocation_index)] index: u32,
    #[spirv(workgroup)] sums: &mut [u32; 32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] numbers: &mut [u32],
) {
    let index = index as usize;
    sums[index] = numbers[index];
    for distance in [1, 2, 4, 8, 16] {
        workgroup_memory_barrier_with_group_sync();
        let earlier = index.checked_sub(distance).map_or(0, |earlier| sums[earlier]);
        workgroup_memory_barrier_with_group_sync();
        sums[index] += earlier;
    }
    numbers[index] = sums[index];
}

/// Each invocation adds up what its right-hand neighbour fetches, until its own index is out of bounds.
fn relay(index: usize, rounds: usize, tile: &mut [u32; 8], numbers: &[u32], sums: &mut [u32]) {
    for round in 0..rounds {
        tile[index] = numbers[index * round];
        workgroup_memory_barrier_with_group_sync();
        sums[index] += tile[(index + 1) % 8];
        workgroup_memory_barrier_with_group_sync();
    }
    sums[index] += 1000;
}

#[spirv(compute(threads(8)))]
pub fn counted_relay(
    #[spirv(local_invocation_index)] index: u32,
    #[spirv(workgroup)] tile: &mut [u32; 8],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] numbers: &[u32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] sums: &mut [u32],
) {
    relay(index as usize, 4, tile, numbers, sums);
}

#[spirv(compute(threads(8)))]
pub fn open_relay(
    #[spirv(local_invocation_index)] index: u32,
    #[spirv(workgroup)] tile: &mut [u32; 8],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] numbers: &[u32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] sums: &mut [u32],
) {
    relay(index as usize, sums.len() / 2, tile, numbers, sums);
}

#[repr(C)]
pub struct Tally {
    count: u32,
    least: i32,
    bits: u32,
    winners: u32,
    lock: u32,
    weight: f32,
}

#[spirv(compute(threads(16)))]
pub fn atomics(
    #[spirv(local_invocation_index)] index: u32,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] tally: &mut Tally,
) {
    unsafe {
        atomic_i_increment::<_, DEVICE, RELAXED>(&mut tally.count);
        atomic_s_min::<_, DEVICE, RELAXED>(&mut tally.least, 5 - index as i32);
        atomic_or::<_, DEVICE, RELAXED>(&mut tally.bits, 1 << (2 * index));
        if atomic_compare_exchange::<_, DEVICE, RELAXED, RELAXED>(&mut tally.lock, 7, 0) == 0 {
            atomic_i_add::<_, DEVICE, RELAXED>(&mut tally.winners, 1);
        }
        atomic_f_add::<_, DEVICE, RELAXED>(&mut tally.weight, 0.5);
    }
}

#[derive(Clone, Copy, ScalarComposite)]
struct Parcel {
    pair: UVec2,
    is_odd: bool,
}

#[spirv(compute(threads(8)))]
pub fn subgroups(
    #[spirv(subgroup_local_invocation_id)] lane: u32,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] rows: &mut [[u32; 8]],
) {
    let is_odd = lane % 2 == 1;
    let parcel = subgroup_shuffle_xor(Parcel { pair: uvec2(lane, 10), is_odd }, 1);
    rows[lane as usize] = [
        subgroup_exclusive_i_add(lane),
        if is_odd { subgroup_u_max(lane) } else { subgroup_i_add(lane) },
        unsafe { subgroup_clustered_or::<4, _>(1 << lane) },
        subgroup_ballot(is_odd).x,
        parcel.pair.element_sum() * u32::from(parcel.is_odd),
        u32::from(subgroup_elect()),
        u32::from(subgroup_all_equal(parcel)) + 2 * u32::from(subgroup_any(is_odd)),
        subgroup_quad_swap::<{ QuadDirection::Diagonal as u32 }, _>(lane),
    ];
}
