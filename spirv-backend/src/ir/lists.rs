//! A list for each of many indices, in two allocations. Vectors of vectors dominate the time for large graphs.

use std::ops::Index;

pub struct Lists<T> {
    /// Where each list starts, and where the last ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Each list keeps the order that its items have in `pairs`.
    pub fn grouped(count: usize, pairs: &[(usize, T)]) -> Self {
        let mut starts = vec![0; count + 2];
        let ends = &mut starts[1..];
        for &(index, _) in pairs {
            ends[index + 1] += 1;
        }
        let mut index = 0;
        while index < count {
            ends[index + 1] += ends[index];
            index += 1;
        }
        let mut items = pairs.first().map_or(Vec::new(), |first| vec![first.1; pairs.len()]);
        for &(index, item) in pairs {
            items[ends[index] as usize] = item;
            ends[index] += 1;
        }
        Self { starts, items }
    }

    /// Builds the lists one after another.
    pub fn build(count: usize, mut fill: impl FnMut(usize, &mut Vec<T>)) -> Self {
        let mut lists = Self { starts: vec![0; count + 1], items: Vec::new() };
        for index in 0..count {
            fill(index, &mut lists.items);
            lists.starts[index + 1] = lists.items.len() as u32;
        }
        lists
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    /// An index that came into being later has an empty list.
    fn index(&self, index: usize) -> &[T] {
        let starts = self.starts.as_slice();
        if index + 1 < starts.len() { &self.items[starts[index] as usize..starts[index + 1] as usize] } else { &[] }
    }
}
