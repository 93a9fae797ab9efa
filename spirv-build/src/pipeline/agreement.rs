//! Whether two stages mean the same by the same bytes.
//!
//! They may be written in different languages, and either may declare only the part that it reads. So the types are not
//! compared as such, but number by number, and by the names of their members where there are any.

use std::collections::{BTreeMap, HashMap};

use spirv_backend::reflection::{DataType, Scalar};

use crate::interface::scalar;

/// An array's elements are alike, so the first few show any difference. A matrix may be an array of this many.
const ELEMENTS_COMPARED: u32 = 16;
/// Bounds the work on arrays within arrays.
const MOST_NUMBERS: usize = 1 << 14;

/// What the first has, and what the second has in its place.
pub(super) type Difference = [String; 2];

#[derive(Clone)]
struct Path<'a> {
    /// Such as `lights[1].colour`. There is none through a member without a name.
    text: Option<String>,
    names: Vec<&'a str>,
}

struct Number<'a> {
    offset: u64,
    scalar: Scalar,
    path: Path<'a>,
}

impl Number<'_> {
    fn end(&self) -> u64 {
        self.offset + u64::from(self.scalar.size())
    }

    /// IR may lack an integer's sign, so signs are not compared.
    fn is_like(&self, other: &Self) -> bool {
        let is_float = |number: &Self| matches!(number.scalar, Scalar::Float(_));
        (self.offset, self.end(), is_float(self)) == (other.offset, other.end(), is_float(other))
    }

    /// One language may wrap a member in a struct where the other does not.
    fn shares_a_name(&self, other: &Self) -> bool {
        let is_within = |inner: &Self, outer: &Self| {
            let plain = |name: &str| name.replace('_', "").to_lowercase();
            inner.path.names.last().is_some_and(|last| outer.path.names.iter().any(|name| plain(name) == plain(last)))
        };
        is_within(self, other) || is_within(other, self)
    }

    fn describe(&self) -> String {
        let name = self.path.names.last().map(|name| format!(" of `{name}`")).unwrap_or_default();
        format!("{}{name} at offset {}", scalar(self.scalar), self.offset)
    }
}

#[derive(Default)]
struct Flat<'a> {
    /// By offset.
    numbers: BTreeMap<u64, Number<'a>>,
    /// The offset and stride of an array that the buffer's size bounds.
    tail: Option<(u64, u32)>,
}

impl<'a> Flat<'a> {
    fn of(data: &'a DataType) -> Self {
        let mut flat = Self::default();
        flat.add(data, 0, &Path { text: Some(String::new()), names: Vec::new() });
        flat
    }

    fn add(&mut self, data: &'a DataType, offset: u64, path: &Path<'a>) {
        let at = |index: u32, stride: u32| offset + u64::from(index) * u64::from(stride);
        let item = |index| Path { text: path.text.as_ref().map(|text| format!("{text}[{index}]")), ..path.clone() };
        match *data {
            _ if self.numbers.len() >= MOST_NUMBERS => {}
            DataType::Scalar(scalar) => self.add_number(offset, scalar, path.clone()),
            DataType::Vector(scalar, lanes) => {
                (0..lanes).for_each(|lane| self.add_number(at(lane, scalar.size()), scalar, item(lane)));
            }
            DataType::Array { ref element, count, stride } => {
                self.tail = self.tail.or(count.is_none().then_some((offset, stride)));
                let count = count.unwrap_or(u32::MAX).min(ELEMENTS_COMPARED);
                (0..count).for_each(|index| self.add(element, at(index, stride), &item(index)));
            }
            DataType::Struct { ref members, .. } => {
                for member in members {
                    let text =
                        path.text.as_ref().zip(member.name.as_ref()).map(|(text, name)| format!("{text}.{name}"));
                    let names = path.names.iter().copied().chain(member.name.as_deref()).collect();
                    self.add(&member.data, offset + u64::from(member.offset), &Path { text, names });
                }
            }
        }
    }

    fn add_number(&mut self, offset: u64, scalar: Scalar, path: Path<'a>) {
        self.numbers.insert(offset, Number { offset, scalar, path });
    }

    fn overlapping(&self, number: &Number) -> Option<&Number<'a>> {
        self.numbers.range(..number.end()).next_back().map(|(_, found)| found).filter(|it| it.end() > number.offset)
    }
}

pub(super) fn compare(first: &DataType, second: &DataType) -> Result<(), Difference> {
    let first = Flat::of(first);
    let second = Flat::of(second);
    if let Some(tails) = first.tail.zip(second.tail).filter(|(first, second)| first != second) {
        return Err(
            <[_; 2]>::from(tails).map(|(offset, stride)| format!("elements of {stride} bytes from offset {offset}"))
        );
    }
    let pairs: Vec<_> = first.numbers.values().filter_map(|one| Some([one, second.overlapping(one)?])).collect();
    let unlike = pairs.iter().copied().find(|[one, other]| !one.is_like(other));
    match unlike.or_else(|| moved(&first, &second)).or_else(|| strangers(&pairs)) {
        Some(pair) => Err(pair.map(Number::describe)),
        None => Ok(()),
    }
}

type Pair<'a> = [&'a Number<'a>; 2];

/// A member that both have, at different offsets.
fn moved<'a>(first: &'a Flat, second: &'a Flat) -> Option<Pair<'a>> {
    let named = |number: &'a Number| number.path.text.as_deref().filter(|_| !number.path.names.is_empty());
    let by_path: HashMap<_, _> = second.numbers.values().filter_map(|number| Some((named(number)?, number))).collect();
    let mut namesakes = first.numbers.values().filter_map(|number| Some([number, *by_path.get(named(number)?)?]));
    namesakes.find(|[one, other]| one.offset != other.offset)
}

/// Two structs that have like numbers in the same places, and no name in common, are different things.
fn strangers<'a>(pairs: &[Pair<'a>]) -> Option<Pair<'a>> {
    let mut named = pairs.iter().copied().filter(|pair| pair.iter().all(|number| !number.path.names.is_empty()));
    let first = named.clone().next();
    first.filter(|_| !named.any(|[one, other]| one.shares_a_name(other)))
}
