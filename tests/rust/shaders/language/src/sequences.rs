use crate::{Row, digest};

pub fn adaptors(input: &Row, output: &mut Row) {
    let words = || input.iter().copied();
    let running = words().scan(0_u32, |sum, word| {
        *sum = sum.checked_add(word / 2)?;
        Some(*sum)
    });
    *output = [
        digest(words().filter(|word| word % 3 != 0).rev().skip(1)),
        digest(words().skip_while(|word| word.is_multiple_of(2)).take_while(|word| word % 5 != 0)),
        digest(words().cycle().step_by(input[0] as usize % 4 + 1).take(11)),
        digest(running),
        words().enumerate().max_by_key(|(_, word)| word % 100).map_or(0, |(index, _)| index as u32),
        words().map(|word| word.checked_sub(1 << 28).map(|rest| rest >> 4)).sum::<Option<u32>>().unwrap_or(1),
        words().rposition(|word| word.is_multiple_of(4)).map_or(9, |index| index as u32),
        words().take(3).cmp(words().skip(5)) as u32,
    ];
}

pub fn nested_iterators(input: &Row, output: &mut Row) {
    output[0] = digest(input.iter().flat_map(|word| (0..=word % 3).map(move |step| word ^ step)));
    output[1] = digest(input.iter().flat_map(|word| word.to_be_bytes()).chain(1..4).map(u32::from));
    let mut words = input.iter().peekable();
    let mut results = output[2..].iter_mut();
    while let (Some(first), Some(result)) = (words.next(), results.next()) {
        *result = *first;
        while let Some(alike) = words.next_if(|word| *word % 2 == first % 2) {
            *result ^= alike;
        }
    }
}

pub fn slice_methods(input: &Row, output: &mut Row) {
    let mut words = *input;
    let (front, back) = words.split_at_mut(input[0] as usize % 9);
    front.reverse();
    back.rotate_left(back.len() / 3);
    words.copy_within(1..input[1] as usize % 4 + 1, 3);
    let steps = [10, 20, 40, 80, 160];
    *output = [
        digest(words),
        digest(words.windows(3).map(|window| window[0] ^ window[2])),
        digest(words.chunks(input[2] as usize % 4 + 1).map(|chunk| chunk[chunk.len() - 1])),
        digest(words.split(|word| word.is_multiple_of(3)).map(|run| run.len() as u32)),
        digest(words.chunk_by(|left, right| left < right).map(|run| run[0])),
        steps.binary_search(&(input[3] % 20 * 10)).unwrap_or_else(|index| index + 100) as u32,
        u32::from(words.starts_with(&input[..input[4] as usize % 3])),
        u32::from(words.contains(&input[3])),
    ];
}

pub fn slice_patterns(input: &Row, output: &mut Row) {
    let mut rest = &input[..input[0] as usize % 9];
    for result in output {
        *result = match rest {
            [] => break,
            [only] => {
                rest = &[];
                !only
            }
            [first, middle @ .., last] => {
                rest = middle;
                first ^ last
            }
        };
    }
}

pub fn grids(input: &Row, output: &mut Row) {
    let mut grid: [[u8; 5]; 3] = core::array::from_fn(|row| core::array::from_fn(|column| input[row + column] as u8));
    grid.swap(input[0] as usize % 3, 1);
    grid.as_flattened_mut()[input[1] as usize % 12..][..3].fill(0);
    'rows: for (row, cells) in grid.iter().enumerate() {
        for &cell in cells {
            match cell {
                0 => continue 'rows,
                240.. => break 'rows,
                _ => output[row] += u32::from(cell),
            }
        }
    }
    output[3] = u32::from(grid[0] < grid[2]);
}

/// `core` does both by recursion, unless the slice is known to be short.
pub fn sorting(input: &Row, output: &mut Row) {
    let mut words: [u32; 64] = core::array::from_fn(|index| input[index % 8].rotate_left(index as u32 / 2));
    output[0] = *words.select_nth_unstable(input[0] as usize % 64).1;
    words = core::array::from_fn(|index| input[index % 8].wrapping_mul(index as u32));
    words[..input[1] as usize % 65].sort_unstable_by_key(|&word| !word);
    output[1] = digest(words);
}
