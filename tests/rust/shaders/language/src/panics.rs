//! What an invocation writes before its panic stays, and nothing after it happens.

use crate::Row;

pub fn out_of_bounds(input: &Row, output: &mut Row) {
    for (turn, word) in input.iter().enumerate() {
        output[turn] = input[*word as usize % 9];
    }
}

pub fn failed_unwrap(input: &Row, output: &mut Row) {
    output[0] = 1;
    output[1] = u16::try_from(input[0] >> 15).unwrap().into();
    output[2] = *input.iter().find(|word| word.is_multiple_of(8)).expect("a multiple of 8");
    output[3] = 1;
}

pub fn formatted_panic(input: &Row, output: &mut Row) {
    for (word, result) in input.iter().zip(output) {
        assert_ne!(word % 16, 3, "{word:#x} of {input:?} is as bad as {:.2}", *word as f32);
        *result = *word;
    }
}

pub fn division_by_zero(input: &Row, output: &mut Row) {
    output[0] = 1;
    output[1] = input[0] / (input[1] % 4);
    output[2] = (i32::MIN % ((input[2] % 4) as i32 - 2)) as u32 + 1;
}
