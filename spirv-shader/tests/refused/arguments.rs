use gpu::{Image, debug_printf, spirv};

#[spirv(pixel)] // error: `pixel` is not a stage; those are compute, vertex
fn stage() {}

#[spirv(compute)] // error: needs a workgroup size
fn no_size() {}

#[spirv(compute(threads(8, 0)))] // error: sizes above zero
fn empty_size() {}

#[spirv(compute(threads(width)))] // error: `width` is not a parameter that has `spec_constant`
fn run_time_size(#[spirv(push_constant)] width: &u32) {}

#[spirv(vertex(depth_less))] // error: is a mode of fragment, not of vertex
fn foreign_mode() {}

#[spirv(fragment(origin_lower_left))] // error: is not allowed in a Vulkan shader
fn opengl() {}

#[spirv(fragment)]
fn generic<T>() {} // error: cannot be generic

#[spirv(fragment)]
fn result() -> u32 { 0 } // error: an output is a `&mut` parameter

#[spirv(fragment)]
fn parameters(
    #[spirv(frag_cord)] misspelt: f32, // error: `frag_cord` is not a storage class, built-in or decoration
    #[spirv(flat, flat)] twice: u32, // error: is given twice
    #[spirv(uniform, push_constant)] two_classes: &u32, // error: exclude each other
    #[spirv(frag_coord, location = 1)] two_places: f32, // error: exclude each other
    #[spirv(uniform, binding = 0)] no_set: &u32, // error: needs both `descriptor_set` and `binding`
    #[spirv(push_constant)] written: &mut u32, // error: cannot be `&mut`
    #[spirv(workgroup)] copied: u32, // error: must be a reference
    #[spirv(workgroup)] endless: &mut [u32], // error: needs a `length`
    #[spirv(push_constant, length = n)] pushed: &[u32], // error: is only for a slice that is `workgroup` or `private`
    #[spirv(invariant)] input: f32, // error: is only for an output
    #[spirv(spec_constant(default = 1))] nameless: u32, // error: needs an id
    pointer: *const u32, // error: cannot hold a pointer
) {
}

type Shapeless = Image!(4D, type = f32); // error: an image starts with one of
type Doubled = Image!(2D, format = rgba8, type = f32); // error: follows from `format`
type Unheard = Image!(2D, format = rgb7); // error: is not an image format

fn print() {
    debug_printf!("%s", 1); // error: `%s` is not a conversion
    debug_printf!("%d %d", 1); // error: takes 2 values, and is given 1
}
