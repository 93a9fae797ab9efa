use spirv_shader::arch::atomic_i_add;
use spirv_shader::glam::Vec3;
use spirv_shader::memory::{Scope, Semantics};
use spirv_shader::{DevicePtr, spirv};

#[repr(C)]
pub struct Scaling {
    pub source: DevicePtr<Vec3>,
    pub target: DevicePtr<Vec3>,
    pub total: DevicePtr<u32>,
}

#[spirv(compute(threads(4)))]
pub fn scale(#[spirv(local_invocation_index)] index: u32, #[spirv(push_constant)] scaling: &Scaling) {
    unsafe {
        let source = scaling.source.as_slice(4);
        let last = scaling.target.add(4).offset(-1);
        last.sub(index as usize).write(source[index as usize] * 2.0);
        let total = scaling.total.as_mut_unchecked();
        atomic_i_add::<_, { Scope::Device as u32 }, { Semantics::NONE.bits() }>(total, index + 1);
    }
}

#[repr(C)]
pub struct Node {
    pub children: [DevicePtr<Node>; 2],
    pub key: u32,
    pub visits: u32,
}

/// Replaces each key by its depth in the tree, and marks its node.
#[spirv(compute(threads(4)))]
pub fn search(
    #[spirv(local_invocation_index)] index: u32,
    #[spirv(push_constant)] root: &DevicePtr<Node>,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] keys: &mut [u32],
) {
    let key = core::mem::replace(&mut keys[index as usize], u32::MAX);
    let mut next = *root;
    let mut depth = 0;
    while let Some(node) = unsafe { next.as_mut() } {
        if node.key == key {
            node.visits += 1;
            keys[index as usize] = depth;
            return;
        }
        next = node.children[usize::from(key > node.key)];
        depth += 1;
    }
}

/// One reference leads to device memory, to a bound buffer or to a local.
#[spirv(compute(threads(3)))]
pub fn choose(
    #[spirv(local_invocation_index)] index: u32,
    #[spirv(push_constant)] far: &DevicePtr<u32>,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] near: &mut [u32],
) {
    let local = [index, 7];
    let source = match index {
        0 => unsafe { far.as_slice(3) },
        1 => &near[3..],
        _ => &local,
    };
    near[index as usize] = source.iter().sum();
}

/// Iterators compare and subtract pointers, which here lead into two allocations.
pub fn walk(left: &mut [u32], right: &[u32]) -> [u32; 8] {
    let digest = |sum: u32, word: &u32| sum.wrapping_mul(31).wrapping_add(*word);
    for (word, other) in left.iter_mut().zip(right.iter().rev()) {
        *word += other;
    }
    let left = &*left;
    let chosen = if left[0].is_multiple_of(2) { left } else { right };
    let mut ahead = chosen.iter().peekable();
    let mut rises = 0;
    while let Some(word) = ahead.next() {
        rises += u32::from(ahead.peek().is_some_and(|&next| next > word));
    }
    [
        rises,
        left.iter().chain(right).fold(0, digest),
        *left.iter().chain(right).max().unwrap(),
        *chosen.iter().find(|&&word| word > 20).unwrap_or(&7),
        left.chunks(right[0] as usize).map(|chunk| chunk.iter().fold(0, digest)).fold(0, u32::max),
        right.split(|&word| word == 0).map(|run| run.len().pow(2) as u32).sum(),
        u32::from(core::ptr::eq(&chosen[1], &left[1])),
        u32::from(core::ptr::eq(&chosen[1], &right[1])),
    ]
}

#[spirv(compute(threads(1)))]
pub fn iterate(
    #[spirv(push_constant)] [left, right]: &[DevicePtr<u32>; 2],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] results: &mut [u32; 8],
) {
    *results = unsafe { walk(left.as_mut_slice(6), right.as_slice(6)) };
}
