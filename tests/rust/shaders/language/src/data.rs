use core::cell::{OnceCell, RefCell};
use core::num::NonZeroU16;

use crate::{Row, digest};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Command {
    Halt,
    Push(u8),
    Scale { factor: f32, negate: bool },
    Pair(u16, u64),
}

fn decode(word: u32) -> Command {
    match word % 7 {
        0 => Command::Halt,
        1 | 2 => Command::Push((word >> 8) as u8),
        3 | 4 => Command::Scale { factor: (word >> 24) as f32 / 4.0, negate: word & 16 != 0 },
        _ => Command::Pair(word as u16, u64::from(word) << 17),
    }
}

pub fn enums(input: &Row, output: &mut Row) {
    let mut commands = input.map(decode);
    if let Command::Push(byte) = &mut commands[input[0] as usize % 8] {
        *byte = byte.reverse_bits();
    }
    let pivot = commands[input[1] as usize % 8];
    *output = commands.map(|command| match command {
        Command::Halt => 1,
        _ if command == pivot => 2,
        Command::Push(byte @ 128..) => u32::from(byte) + u32::from(command < pivot),
        Command::Push(byte) => u32::from(byte) << 8,
        Command::Scale { factor, negate } => (if negate { -factor } else { factor }).to_bits(),
        Command::Pair(short, long) => (long >> 20) as u32 ^ u32::from(short),
    });
}

pub fn niches(input: &Row, output: &mut Row) {
    fn classify(word: u32) -> Result<Option<Option<bool>>, Option<NonZeroU16>> {
        let letter = char::from_u32(word >> 11).ok_or(NonZeroU16::new(word as u16 & 3))?;
        Ok((word & 1 == 0).then(|| (word & 2 == 0).then_some(letter.len_utf8() == 4)))
    }
    let classes = input.map(classify);
    for (turn, result) in output.iter_mut().enumerate() {
        *result = match classes[input[turn] as usize % 8] {
            Ok(Some(Some(truth))) => truth.into(),
            Ok(Some(None)) => 2,
            Ok(None) => 3,
            Err(code) => code.map_or(4, |code| 5 + u32::from(code.get())),
        };
    }
}

pub fn unions(input: &Row, output: &mut Row) {
    #[repr(C)]
    union Views {
        words: [u32; 2],
        bytes: [u8; 8],
        long: u64,
    }
    let mut views = Views { words: [input[0], input[1]] };
    unsafe {
        views.bytes[input[2] as usize % 8] = 0xa5;
        views.long = views.long.rotate_left(12);
        output[..2].copy_from_slice(&views.words);
        output[2] = input.as_ptr().byte_add(input[3] as usize % 28).read_unaligned();
    }
}

pub fn linked_statics(input: &Row, output: &mut Row) {
    struct State {
        name: &'static str,
        next: [&'static State; 2],
    }
    static IDLE: State = State { name: "idle", next: [&IDLE, &WALKING] };
    static WALKING: State = State { name: "walking", next: [&IDLE, &AIRBORNE] };
    static AIRBORNE: State = State { name: "in the air", next: [&WALKING, &AIRBORNE] };
    let mut state = &IDLE;
    for (word, result) in input.iter().zip(output) {
        state = state.next[*word as usize % 2];
        *result = digest(state.name.bytes().map(u32::from)) ^ u32::from(core::ptr::eq(state, &WALKING));
    }
}

pub fn chosen_references(input: &Row, output: &mut Row) {
    static PRIMES: [u32; 5] = [2, 3, 5, 7, 11];
    let mut local = [input[1]; 3];
    let mut spare = 0;
    let target = match input[0] % 3 {
        0 => &mut local[input[2] as usize % 3],
        1 => &mut output[7],
        _ => &mut spare,
    };
    *target ^= input[3];
    let sources: [&[u32]; 3] = [&PRIMES, &local, &input[2..]];
    output[0] = digest(sources[input[4] as usize % 3].iter().copied());
    output[1] = spare;
}

pub fn stored_references(input: &Row, output: &mut Row) {
    struct Link<'a> {
        value: &'a u32,
        previous: Option<&'a Link<'a>>,
    }
    let first = Link { value: &input[0], previous: None };
    let second = Link { value: &42, previous: Some(&first) };
    let third = Link { value: &input[1], previous: Some(if input[2].is_multiple_of(2) { &first } else { &second }) };
    let chain = digest(core::iter::successors(Some(&third), |link| link.previous).map(|link| *link.value));
    let mut places = output.each_mut();
    places.swap(input[3] as usize % 8, input[4] as usize % 8);
    for (place, number) in places.into_iter().zip(0..) {
        *place = chain ^ number;
    }
}

pub fn cells(input: &Row, output: &mut Row) {
    let shared = RefCell::new([0_u32; 2]);
    let first_odd = OnceCell::new();
    for (&word, result) in input.iter().zip(output) {
        let _reader = word.is_multiple_of(3).then(|| shared.borrow());
        if let Ok(mut words) = shared.try_borrow_mut() {
            words[word as usize % 2] ^= word;
        }
        if word % 2 == 1 {
            first_odd.get_or_init(|| word);
        }
        *result = digest(*shared.borrow()) ^ first_odd.get().unwrap_or(&0);
    }
}
