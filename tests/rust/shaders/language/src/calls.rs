use core::cell::Cell;

use crate::{Row, digest};

pub fn closures(input: &Row, output: &mut Row) {
    fn compose(first: impl Fn(u32) -> u32, second: impl Fn(u32) -> u32) -> impl Fn(u32) -> u32 {
        move |value| second(first(value))
    }
    fn repeat(times: u32, action: &mut dyn FnMut(u32)) {
        (0..times).for_each(action);
    }
    let salted = compose(|value| value ^ input[0], |value| value.rotate_left(input[1]));
    let mut total = 0_u32;
    let mut largest = 0;
    let mut add = |step| total = total.wrapping_add(salted(step));
    let mut keep_largest = |step| largest = largest.max(salted(step));
    repeat(input[2] % 7, if input[3].is_multiple_of(2) { &mut add } else { &mut keep_largest });
    output[..2].copy_from_slice(&[total, largest]);
}

pub fn function_tables(input: &Row, output: &mut Row) {
    type Operator = fn(u32, u32) -> u32;
    static OPERATORS: [Operator; 4] =
        [u32::wrapping_add, u32::wrapping_mul, core::cmp::min, |left, right| left ^ right];
    fn fallback(key: u32) -> Option<Operator> {
        key.is_multiple_of(3).then_some(u32::abs_diff)
    }
    let mut operator = OPERATORS[0];
    for (word, result) in input.iter().zip(output) {
        *result = operator(*word, input[0]);
        operator = fallback(*word).unwrap_or(OPERATORS[*word as usize % OPERATORS.len()]);
    }
}

trait Counter {
    fn count(&self) -> u32;
}

trait Machine: Counter {
    fn feed(&mut self, word: u32);

    fn feed_twice(&mut self, word: u32) {
        self.feed(word);
        self.feed(!word);
    }
}

struct Ones(u8);
struct Window([u32; 3]);

impl Counter for Ones {
    fn count(&self) -> u32 {
        self.0.into()
    }
}

impl Machine for Ones {
    fn feed(&mut self, word: u32) {
        self.0 = self.0.wrapping_add(word.count_ones() as u8);
    }
}

impl Counter for Window {
    fn count(&self) -> u32 {
        digest(self.0)
    }
}

impl Machine for Window {
    fn feed(&mut self, word: u32) {
        self.0 = [self.0[1], self.0[2], word];
    }
}

pub fn trait_objects(input: &Row, output: &mut Row) {
    let machines: [&mut dyn Machine; 3] = [&mut Ones(0), &mut Window([1, 2, 3]), &mut Ones(100)];
    for (word, result) in input.iter().zip(output) {
        let machine = &mut *machines[*word as usize % 3];
        machine.feed_twice(*word);
        let counter: &dyn Counter = machine;
        *result = counter.count().wrapping_add(size_of_val(counter) as u32);
    }
}

pub fn static_trait_objects(input: &Row, output: &mut Row) {
    static COUNTERS: &[&(dyn Counter + Sync)] = &[&Ones(7), &Window([4, 5, 6]), &Ones(9)];
    *output = input.map(|word| COUNTERS.get(word as usize % 4).map_or(0, |counter| counter.count()));
}

pub fn destructors(input: &Row, output: &mut Row) {
    struct Guard<'a>(&'a Cell<u32>, u32);
    impl Drop for Guard<'_> {
        fn drop(&mut self) {
            self.0.set(digest([self.0.get(), self.1]));
        }
    }
    let log = Cell::new(0);
    let mut kept = None;
    for &word in input {
        let guard = Guard(&log, word);
        match word % 4 {
            0 => drop(kept.replace(guard)),
            1 => core::mem::forget(guard),
            2 if word.is_multiple_of(3) => break,
            _ => {}
        }
    }
    output[0] = log.get();
    drop(kept);
    output[1] = log.get();
}

/// The inner call has the outer one's type, and never leads back to it.
pub fn nested_choices(input: &Row, output: &mut Row) {
    let inner = || [&(|| input[0]) as &dyn Fn() -> u32, &|| !input[1]][input[2] as usize % 2]();
    output[0] = [&inner as &dyn Fn() -> u32, &|| input[3] / 3][input[4] as usize % 2]();
}

struct Sum<'a>(&'a dyn Counter, &'a dyn Counter);

impl Counter for Sum<'_> {
    fn count(&self) -> u32 {
        digest([self.0.count(), self.1.count()])
    }
}

/// `Sum::count` calls itself, but the tree has an end.
pub fn wrappers(input: &Row, output: &mut Row) {
    let ones = Ones(input[0] as u8);
    let window = Window([input[1], input[2], input[3]]);
    let inner = Sum(&ones, &window);
    let outer = Sum(&inner, &ones);
    let counters: [&dyn Counter; 3] = [&window, &inner, &outer];
    output[0] = counters[input[4] as usize % 3].count();
}
