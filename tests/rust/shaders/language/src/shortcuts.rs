//! Code for which the compiler has a shorter form, beside code that only looks the same.

use core::cell::Cell;

use crate::{Row, digest};

#[derive(Clone, Copy)]
struct Body {
    place: [f32; 3],
    hits: u32,
}

/// Long enough to stay a function. It writes one word only sometimes.
fn advance(body: &mut Body, pull: &[f32; 3]) -> f32 {
    let [x, y, z] = body.place;
    let next = [y * pull[2] - z * pull[1], z * pull[0] - x * pull[2], x * pull[1] - y * pull[0]];
    body.place = [(next[0] + x).clamp(-9.0, 9.0), (next[1] + y).clamp(-9.0, 9.0), (next[2] + z).clamp(-9.0, 9.0)];
    if next[0] > 0.0 {
        body.place[1] = 1.0;
    }
    body.hits = body.hits * 3 + u32::from(next[1] > next[2]);
    next[0] + next[1] + next[2]
}

pub fn kept_calls(input: &Row, output: &mut Row) {
    let small = |index: usize| (input[index] % 7) as f32 - 3.0;
    let pull = [small(3), small(4), small(5)];
    let mut bodies = [Body { place: [small(0), small(1), small(2)], hits: input[6] >> 8 }; 3];
    output[0] = advance(&mut bodies[0], &pull) as i32 as u32;
    output[1] = advance(&mut bodies[0], &[1.0, 2.0, -1.0]) as i32 as u32;
    let place = bodies[0].place;
    output[2] = advance(&mut bodies[1], &place) as i32 as u32;
    output[3] = advance(&mut bodies[2], &pull) as i32 as u32;
    // Where this one's pointer leads is known only at run time.
    output[4] = advance(&mut bodies[input[7] as usize % 3], &pull) as i32 as u32;
    output[5] = digest(bodies.iter().flat_map(|body| body.place.map(|along| along as i32 as u32)));
    output[6] = digest(bodies.iter().map(|body| body.hits));
}

fn stir(target: &Cell<u32>, source: &Cell<u32>) {
    macro_rules! rounds {
        ($($shift:literal)*) => {$(target.set((target.get() ^ (source.get() >> $shift)).wrapping_mul(31).wrapping_add(1));)*};
    }
    rounds!(1 2 3 4 5 6 7 8 9 10 11 12);
}

pub fn aliased_arguments(input: &Row, output: &mut Row) {
    let first = Cell::new(input[0]);
    let second = Cell::new(input[1]);
    stir(&first, &second);
    stir(&second, &first);
    stir(&first, &first);
    stir(&second, &first);
    stir(&second, if input[2].is_multiple_of(2) { &first } else { &second });
    output[..2].copy_from_slice(&[first.get(), second.get()]);
}

macro_rules! hash {
    ($word:expr) => {
        hash!($word; 1 2 3 4 5 6 7 8 9 10 11 12 13 14)
    };
    ($word:expr; $($shift:literal)*) => {{
        let mut word: u32 = $word;
        $(word = (word ^ (word >> $shift)).wrapping_mul(31).wrapping_add(1);)*
        word
    }};
}

fn hash_of_sameness(first: &u32, second: &u32) -> u32 {
    hash!(if core::ptr::eq(first, second) { 777 } else { *first })
}

fn hash_of_presence(word: Option<&u32>, other: u32) -> u32 {
    hash!(if word.is_some() { other } else { !other })
}

pub fn compared_arguments(input: &Row, output: &mut Row) {
    let [first, second, ..] = *input;
    output[0] = hash_of_sameness(&first, &second);
    output[1] = hash_of_sameness(&first, &first);
    output[2] = hash_of_sameness(&second, &first);
    output[3] = hash_of_sameness(&second, &second);
    output[4] = hash_of_presence(Some(&first), second);
    output[5] = hash_of_presence(None, second);
    output[6] = hash_of_presence(None, first);
    output[7] = hash_of_presence(Some(&second), first);
}

pub fn counted_loops(input: &Row, output: &mut Row) {
    for row in -2..=2_i32 {
        for column in (-3..=3_i32).rev() {
            output[0] = output[0].wrapping_mul(3).wrapping_add(input[(row.abs() + column.abs()) as usize]);
        }
    }
    let mut last = 0;
    for step in (3..=40_u8).step_by(7) {
        last = step;
        if input[1] % 64 < step.into() {
            break;
        }
    }
    output[1] = last.into();
    output[2] = digest((250..=255_u8).filter(|byte| byte % 3 != 1).map(|byte| input[2] >> (byte % 8)));
    output[3] = digest((i32::MAX - 2..=i32::MAX).map(|number| number as u32 ^ input[3]));
    // The count moves by two on some trips.
    let mut index = 0;
    while index < 8 {
        output[4] = output[4].rotate_left(3) ^ input[index];
        index += 1 + input[index] as usize % 2;
    }
    let mut power = 1_u32;
    while power < 1000 {
        output[5] = output[5].wrapping_add(input[5] % power);
        power *= 3;
    }
    output[6] = power;
}

const WEIGHTS: [u16; 5] = [3, 0, 700, 9, 65535];
const SQUARES: [u32; 300] = {
    let mut squares = [0; 300];
    let mut index = 0;
    while index < 300 {
        squares[index] = (index * index) as u32;
        index += 1;
    }
    squares
};

pub fn constant_tables(input: &Row, output: &mut Row) {
    let index = |word: usize, count: usize| input[word] as usize % count;
    output[0] = u32::from(WEIGHTS[index(0, 5)]) + u32::from(WEIGHTS[index(1, 5)]);
    output[1] = SQUARES[index(2, 300)] + SQUARES[index(3, 300)];
    let mut weights = WEIGHTS;
    if input[4].is_multiple_of(2) {
        weights[2] = 1;
    }
    output[2] = weights[index(5, 5)].into();
    let mut squares = SQUARES;
    squares[index(6, 4)] = 77;
    output[3] = squares[index(7, 4)] + SQUARES[index(6, 4)];
}
