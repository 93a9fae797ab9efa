//! A table of local names that suits the cache: the part that is accessed at random takes eight bytes for each.

use std::borrow::Cow;
use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

#[derive(Default)]
pub struct Names<'a, T> {
    /// The latest entry with each hash.
    latest: FxHashMap<u32, u32>,
    /// In the order of their first mention, which mostly is shortly before the next.
    entries: Vec<Entry<'a, T>>,
}

struct Entry<'a, T> {
    name: Cow<'a, str>,
    meaning: T,
    /// The entry before it with the same hash, or else itself.
    earlier: u32,
}

impl<'a, T: Default> Names<'a, T> {
    /// A new name starts with the default meaning.
    pub fn meaning(&mut self, name: Cow<'a, str>) -> &mut T {
        let mut hasher = FxHasher::default();
        let fresh = self.entries.len() as u32;
        hasher.write(name.as_bytes());
        let latest = self.latest.entry(hasher.finish() as u32).or_insert(fresh);
        let mut at = *latest;
        while at != fresh && self.entries[at as usize].name != name {
            let earlier = self.entries[at as usize].earlier;
            at = if earlier == at { fresh } else { earlier };
        }
        if at == fresh {
            self.entries.push(Entry { name, meaning: T::default(), earlier: std::mem::replace(latest, fresh) });
        }
        &mut self.entries[at as usize].meaning
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.entries.iter().map(|entry| (&*entry.name, &entry.meaning))
    }
}

/// Among so many, some dozens share a hash.
#[test]
fn names_with_one_hash_stay_apart() {
    let mut names = Names::default();
    (1..=500_000).for_each(|number| *names.meaning(format!("name.{number}").into()) = number);
    assert!(names.latest.len() < names.entries.len());
    assert!((1..=500_000).all(|number| *names.meaning(format!("name.{number}").into()) == number));
}
