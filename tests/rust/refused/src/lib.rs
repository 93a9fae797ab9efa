//! Entry points that must get an error, whose first line has the words of the comment.

use spirv_shader::glam::Vec4;
use spirv_shader::{DevicePtr, arch, spirv};

fn collatz(number: u32) -> u32 {
    match number {
        0 | 1 => 0,
        _ => 1 + collatz(if number.is_multiple_of(2) { number / 2 } else { 3 * number + 1 }), // error: recurs
    }
}

#[spirv(fragment)]
pub fn recursion(#[spirv(flat)] number: u32, steps: &mut u32) {
    *steps = collatz(number); // error: recurs
}

#[spirv(fragment)]
pub fn allocation(#[spirv(flat)] count: u32, sum: &mut u32) {
    let numbers: Vec<u32> = (0..count).collect(); // error: alloc
    *sum = numbers.iter().sum();
}

/// Code that cannot run may do both.
#[spirv(fragment)]
pub fn never_reached(#[spirv(flat)] number: u32, result: &mut u32) {
    let in_shader = [number; 2].len() == 2;
    *result = if in_shader { number } else { collatz(vec![number][0]) };
}

#[repr(C)]
pub struct Header {
    pub length: usize,
}

#[spirv(fragment)]
pub fn with_usize(
    #[spirv(push_constant)] header: &Header, // error: usize
    result: &mut u32,
) {
    *result = header.length as u32;
}

#[spirv(fragment)]
pub fn with_pointer(
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] words: &[Option<&'static u32>], // error: pointer
    result: &mut u32,
) {
    *result = words[0].map_or(0, |word| *word);
}

#[spirv(vertex)]
pub fn foreign_operation(#[spirv(position)] position: &mut Vec4) {
    *position = Vec4::ONE;
    unsafe { arch::emit_vertex() }; // error: geometry
}

#[spirv(vertex)]
pub fn foreign_built_in(
    #[spirv(frag_coord)] pixel: Vec4, // error: FragCoord
    #[spirv(position)] position: &mut Vec4,
) {
    *position = pixel;
}

#[spirv(fragment)]
pub fn stored_device_reference(#[spirv(push_constant)] far: &DevicePtr<u32>, #[spirv(flat)] at: u32, word: &mut u32) {
    let mut words = [&0; 100];
    words[at as usize] = unsafe { far.as_ref_unchecked() }; // error: device memory
    *word = *words[at as usize / 2];
}

trait Link: Sync {
    fn length(&self, limit: u32) -> u32;
}

struct Ring(&'static dyn Link);

impl Link for Ring {
    fn length(&self, limit: u32) -> u32 {
        if limit == 0 { 0 } else { 1 + self.0.length(limit - 1) } // error: recurs
    }
}

#[spirv(fragment)]
pub fn endless_trait_objects(#[spirv(flat)] limit: u32, length: &mut u32) {
    static RINGS: [Ring; 2] = [Ring(&RINGS[1]), Ring(&RINGS[0])];
    *length = RINGS[limit as usize % 2].length(limit);
}
