//! Afterwards a short loop whose trips can be worked out counts them plainly, so that a driver can unroll it.
//!
//! Rust's iterators hide the count: `-3..=3` keeps a flag beside its number. So the loop is run here, on the integers
//! that are known. A branch that always goes one way folds, as the bounds check of `weights[i.abs()]` does. One that
//! turns only at the end tests a new counter, and a value that moves in even steps is computed from that counter.

use rustc_hash::FxHashMap;
use spirv::Op as S;

use crate::ir::{BlockId, Builder, Dominators, Edge, Op, Transfer, Type, Value, evaluate, mask};

const MAX_TRIPS: usize = 64;
const MAX_BLOCKS: usize = 64;
/// The parameters that are computed from the counter. Each costs a walk through the loop.
const MAX_RESTATED: usize = 16;

/// The values that are known on one trip.
type Known = FxHashMap<Value, u64>;

#[derive(Default)]
struct History {
    /// The header's parameters on each trip. The last trip is the one that leaves.
    states: Vec<Vec<Option<u64>>>,
    /// For each block, the trips that reach it, with its condition there.
    visits: FxHashMap<BlockId, Vec<(usize, Option<u64>)>>,
}

pub fn count_trips(b: &mut Builder) {
    let dominators = Dominators::of(b.f);
    let is_header = dominators.cfg.headers();
    for &header in dominators.cfg.order.iter().filter(|header| is_header[header.index()]) {
        if let Some(body) = dominators.natural_loop(header, MAX_BLOCKS)
            && let Some(history) = run(b, &dominators, &is_header, &body)
        {
            rewrite(b, &dominators, &body, &history);
        }
    }
}

/// `body` starts with the header, and is in order.
fn run(b: &Builder, dominators: &Dominators, is_header: &[bool], body: &[BlockId]) -> Option<History> {
    let header = body[0];
    let mut arrivals = FxHashMap::default();
    for &(from, _) in dominators.edges_into[header.index()].iter().filter(|(from, _)| !body.contains(from)) {
        let edge = b.f[from].exit.edges.iter().find(|edge| edge.target == header)?;
        arrive(b, &Known::default(), edge, &mut arrivals);
    }
    let leaves = |block: BlockId| b.f[block].exit.edges.iter().any(|edge| !body.contains(&edge.target));
    let mut history = History::default();
    while let Some(state) = arrivals.get(&header).cloned() {
        // A state that has not moved will never end the loop.
        if history.states.len() > MAX_TRIPS || history.states.last() == Some(&state) {
            return None;
        }
        let trip = history.states.len();
        history.states.push(state);
        let mut known = Known::default();
        for &block in body {
            let Some(arguments) = arrivals.remove(&block) else { continue };
            // The parameters of an inner loop have many values on one trip.
            if block == header || !is_header[block.index()] {
                let passed = b.f[block].parameters.iter().zip(arguments);
                known.extend(passed.filter_map(|(&parameter, argument)| Some((parameter, argument?))));
            }
            for &value in &b.f[block].insts {
                let number = compute(b, &known, value);
                known.extend(number.map(|number| (value, number)));
            }
            let exit = &b.f[block].exit;
            let condition = exit.operand.filter(|_| exit.transfer == Transfer::Branch);
            let condition = condition.and_then(|condition| look_up(b, &known, condition));
            history.visits.entry(block).or_default().push((trip, condition));
            for (side, edge) in exit.edges.iter().enumerate() {
                let is_taken = condition.is_none_or(|holds| (holds != 0) == (side == 0));
                if is_taken && (edge.target == header || !dominators.dominates(edge.target, block)) {
                    arrive(b, &known, edge, &mut arrivals);
                }
            }
        }
        if trip == 0 && !history.visits.iter().any(|(&block, visits)| visits[0].1.is_some() && leaves(block)) {
            return None;
        }
    }
    (history.states.len() > 1).then_some(history)
}

/// An argument stays known only if all the edges that are taken agree on it.
fn arrive(b: &Builder, known: &Known, edge: &Edge, arrivals: &mut FxHashMap<BlockId, Vec<Option<u64>>>) {
    let arguments = edge.arguments.iter().map(|&argument| look_up(b, known, argument));
    let merged = arrivals.entry(edge.target).or_insert_with(|| arguments.clone().collect());
    for (earlier, argument) in merged.iter_mut().zip(arguments) {
        *earlier = argument.filter(|_| *earlier == argument);
    }
}

fn is_counted(ty: Type) -> bool {
    ty.is_int() && !ty.is_vector()
}

fn look_up(b: &Builder, known: &Known, value: Value) -> Option<u64> {
    if value.is_constant() { b.number(value).filter(|_| is_counted(b.ty(value))) } else { known.get(&value).copied() }
}

fn compute(b: &Builder, known: &Known, value: Value) -> Option<u64> {
    let ty = Some(b.ty(value)).filter(|&ty| is_counted(ty))?;
    let operand = |operand| look_up(b, known, operand);
    let number = match (b.f[value].op, b.f.operands(value)) {
        (Op::Spirv(S::Select), &[condition, x, y]) => operand(if operand(condition)? != 0 { x } else { y })?,
        (Op::Spirv(S::UConvert), &[x]) => operand(x)?,
        (Op::Spirv(opcode), &[x, y]) => evaluate(opcode, operand(x)?, operand(y)?, b.ty(x).bits())?,
        _ => return None,
    };
    Some(number & mask(ty.bits()))
}

fn rewrite(b: &mut Builder, dominators: &Dominators, body: &[BlockId], history: &History) {
    let header = body[0];
    let parameters = b.f[header].parameters.clone();
    b.at = b.f[header].exit.at;
    let counter = add_counter(b, dominators, body);
    let is_known = |&(position, _): &(usize, &Value)| history.states[1][position].is_some();
    for (position, &parameter) in parameters.iter().enumerate().filter(is_known).take(MAX_RESTATED) {
        let (Some(first), Some(second), Type::I32) =
            (history.states[0][position], history.states[1][position], b.ty(parameter))
        else {
            continue;
        };
        let step = second.wrapping_sub(first) as u32;
        let expected = |trip: u32| Some(u64::from(step.wrapping_mul(trip).wrapping_add(first as u32)));
        let even_trips =
            (0..).zip(&history.states).take_while(|(trip, state)| state[position] == expected(*trip)).count();
        let computed = b.prepend(header, |b| {
            let distance = b.mul(counter, step);
            b.add(distance, first as u32)
        });
        let is_covered = |block: &&BlockId| {
            history.visits.get(block).and_then(|visits| visits.last()).is_some_and(|&(trip, _)| trip < even_trips)
        };
        body.iter().filter(is_covered).for_each(|&block| substitute(b, block, parameter, computed));
    }
    for block in body {
        if let Some(visits) = history.visits.get(block) {
            restate_branch(b, *block, visits, history.states.len() - 1, counter);
        }
    }
}

fn add_counter(b: &mut Builder, dominators: &Dominators, body: &[BlockId]) -> Value {
    let header = body[0];
    let counter = b.f.add_parameter(header, Type::I32, b.at);
    let next = b.prepend(header, |b| b.add(counter, 1));
    for &(from, _) in &dominators.edges_into[header.index()] {
        let argument = if body.contains(&from) { next } else { b.word(0) };
        let edges = b.f[from].exit.edges.iter_mut().filter(|edge| edge.target == header);
        edges.for_each(|edge| edge.arguments.push(argument));
    }
    counter
}

fn substitute(b: &mut Builder, block: BlockId, old: Value, new: Value) {
    let replace = |value: Value| if value == old { new } else { value };
    for index in 0..b.f[block].insts.len() {
        let user = b.f[block].insts[index];
        b.f.operands_mut(user).iter_mut().for_each(|operand| *operand = replace(*operand));
    }
    b.f[block].exit.map_values(replace);
}

fn restate_branch(b: &mut Builder, block: BlockId, visits: &[(usize, Option<u64>)], last_trip: usize, counter: Value) {
    let Some(usual) = visits[0].1 else { return };
    let mut unusual = visits.iter().filter(|&&(_, condition)| condition != Some(usual));
    b.block = block;
    match unusual.next() {
        None => b.f[block].exit.operand = Some(b.int(Type::BOOL, usual)),
        Some(&(trip, Some(_))) if trip == last_trip => {
            b.f[block].exit.operand = Some(b.ult(counter, last_trip as u32));
            b.f[block].exit.edges.rotate_left(usize::from(usual == 0));
        }
        Some(_) => {}
    }
}
