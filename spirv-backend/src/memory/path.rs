//! Proves that an access lands on one whole member of a declared type, and finds the indices that lead there.
//!
//! Matching strides is no proof: an optimiser may reach `q[i - 1]` by way of the member before `q`. A struct's member
//! is entered only if the ranges and steps of the offset rule out all else, padding included.
//!
//! Take a buffer of `struct { float a; float b[3]; }`, and a `float` at the offset `16i + 4(j & 1) + 4`.
//!
//! 1. The array has a stride of 16. The term `16i` is whole elements, and the rest is at most 8. So the index is `i`.
//! 2. Within the struct the offset lies between 4 and 8, which only `b` covers. So the member is 1.
//! 3. Within `b` the offset is `4(j & 1)`, and the index is `j & 1`. The path is `[i][1][j & 1]`.
//!
//! With `4j` for `4(j & 1)`, step 1 would divide at run time. What is left could be `a` or `b`, so there is no path.

use spirv::Op as S;

use super::linear::{Linear, Term, gcd};
use crate::ir::{Access, Builder, Type, Value};
use crate::reflection::{DataType, Scalar};

const UNBOUNDED: i64 = 1 << 40;

#[derive(Clone)]
enum Step {
    Index(Linear),
    /// The index is a quotient. What is left over goes on to the next step, counted in `unit`s.
    Divide {
        offset: Linear,
        stride: u32,
        unit: u32,
    },
}

#[derive(Clone, Default)]
pub struct Path {
    steps: Vec<Step>,
}

/// The way to some lanes of an access.
pub struct Route {
    pub path: Path,
    pub scalar: Scalar,
    pub lanes: u32,
}

fn extent(data: &DataType) -> i64 {
    if data.is_open_ended() { UNBOUNDED } else { data.size().into() }
}

/// One route for the whole access, or else one for each lane. An access with a `member` offset stays in that member.
pub fn routes(data: &DataType, member: Option<u32>, access: Access, ty: Type, offset: &Linear) -> Option<Vec<Route>> {
    let bytes = u32::from(access.bytes);
    let lanes = ty.count();
    let mut path = Path::default();
    let mut data = data;
    if let (Some(member), DataType::Struct { members, .. }) = (member, data) {
        let index = members.iter().position(|candidate| candidate.offset == member)?;
        data = path.enter(index, &members[index].data);
    }
    let route = |lane: u32, lanes| {
        let mut path = path.clone();
        let scalar = path.descend(data, offset.moved((lane * bytes).into()), bytes, lanes)?;
        // Vulkan's atomics on anything else are optional features.
        let suits = access.ordering.is_none() || lanes == 1 && matches!(scalar.ty(), Type::I32 | Type::I64);
        suits.then_some(Route { path, scalar, lanes })
    };
    route(0, lanes).map(|whole| vec![whole]).or_else(|| (0..lanes).map(|lane| route(lane, 1)).collect())
}

impl Path {
    fn enter<'a>(&mut self, index: usize, member: &'a DataType) -> &'a DataType {
        self.steps.push(Step::Index(Linear { constant: index as i64, ..Linear::default() }));
        member
    }

    /// The access is known to lie within `data`, at each level.
    fn descend(&mut self, mut data: &DataType, mut offset: Linear, bytes: u32, lanes: u32) -> Option<Scalar> {
        let size = i64::from(bytes * lanes);
        loop {
            let (first, last) = offset.range(extent(data) - size)?;
            match data {
                DataType::Scalar(scalar) => return (lanes == 1 && scalar.size() == bytes).then_some(*scalar),
                DataType::Vector(scalar, _) if scalar.size() != bytes => return None,
                DataType::Vector(scalar, count) if *count == lanes => return Some(*scalar),
                DataType::Vector(scalar, _) => return self.index(offset, bytes, bytes.into(), size).map(|_| *scalar),
                DataType::Array { element, stride, .. } => {
                    offset = self.index(offset, *stride, extent(element), size)?;
                    data = element;
                }
                DataType::Struct { members, .. } => {
                    let index = members.partition_point(|member| i64::from(member.offset) <= first).checked_sub(1)?;
                    let start = i64::from(members[index].offset);
                    if last + size > start + extent(&members[index].data) {
                        return None;
                    }
                    offset.constant -= start;
                    data = self.enter(index, &members[index].data);
                }
            }
        }
    }

    /// Steps into an array, and returns the offset within the element, of which `filled` bytes are no padding.
    fn index(&mut self, offset: Linear, stride: u32, filled: i64, size: i64) -> Option<Linear> {
        let divisor = i64::from(stride);
        let (whole, rest) = offset.terms.iter().partition(|term| term.stride % divisor == 0);
        let mut within = Linear { constant: offset.constant.rem_euclid(divisor), terms: rest, phase: 0 };
        if within.reach().is_some_and(|reach| reach < divisor - within.constant) {
            self.steps.push(Step::Index(Linear { terms: whole, ..offset }.divided(divisor)?));
        } else {
            let unit = gcd(offset.step(), divisor);
            let left_over = Term { value: None, stride: unit, step: unit, most: Some(divisor - unit) };
            within.constant = offset.remainder(unit);
            within.terms = if unit < divisor { vec![left_over] } else { Vec::new() };
            self.steps.push(Step::Divide { offset, stride, unit: unit as u32 });
        }
        (within.constant + within.reach()? + size <= filled).then_some(within)
    }

    pub fn build(&self, b: &mut Builder) -> Vec<Value> {
        let mut left_over = None;
        let index = |step: &Step| match step {
            Step::Index(index) => index.build(b, left_over),
            &Step::Divide { ref offset, stride, unit } => {
                let offset = offset.build(b, left_over);
                let remainder = if stride.is_power_of_two() {
                    b.and(offset, stride - 1)
                } else {
                    b.binary(S::UMod, offset, stride)
                };
                left_over = Some(divide(b, remainder, unit));
                divide(b, offset, stride)
            }
        };
        self.steps.iter().map(index).collect()
    }
}

pub fn divide(b: &mut Builder, x: Value, divisor: u32) -> Value {
    if divisor.is_power_of_two() { b.lshr(x, divisor.ilog2()) } else { b.udiv(x, divisor) }
}
