//! Programs that use the language, and must leave the same words on the device as on the host.

mod calls;
mod data;
mod numbers;
mod panics;
mod sequences;
mod shortcuts;
mod text;

/// The words that one invocation reads, and those that it writes.
pub type Row = [u32; 8];

/// Calls the macro that it is given with every program's module and name.
#[macro_export]
macro_rules! with_programs {
    ($callback:ident) => {
        $callback! {
            calls: closures function_tables trait_objects static_trait_objects nested_choices wrappers destructors;
            data: enums niches unions linked_statics chosen_references stored_references cells;
            numbers: narrow_integers wide_integers checked_arithmetic casts float_methods vectors;
            panics: out_of_bounds failed_unwrap formatted_panic division_by_zero;
            sequences: adaptors nested_iterators slice_methods slice_patterns grids sorting;
            shortcuts: kept_calls aliased_arguments compared_arguments counted_loops constant_tables;
            text: characters searches parsing last_fields formatting;
        }
    };
}

macro_rules! entry_points {
    ($($module:ident: $($program:ident)*;)*) => {$($(
        #[spirv_shader::spirv(compute(threads(8)))]
        pub fn $program(
            #[spirv(global_invocation_id)] id: spirv_shader::glam::UVec3,
            #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[Row],
            #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [Row],
        ) {
            $module::$program(&input[id.x as usize], &mut output[id.x as usize]);
        }
    )*)*};
}

with_programs!(entry_points);

/// A hash that depends on the order.
fn digest(words: impl IntoIterator<Item = u32>) -> u32 {
    words.into_iter().fold(17, |hash, word| hash.rotate_left(5).wrapping_mul(31) ^ word)
}
