//! Makes a function of numbers alone from a callee that only computes, so that its calls can stay.
//!
//! Unoptimised code passes its vectors and structs by pointer, which Vulkan cannot. So the callee is copied once with a
//! root of its own behind each pointer. The words that it reads there become parameters, those that it writes become
//! results, and promotion does the rest. `fn normalize(out: &mut Vec2, v: &Vec2)` becomes `(f32, f32) -> (f32, f32)`.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use spirv::{Op as S, StorageClass};

use super::Callees;
use super::kept::{Input, Kept, Word};
use super::splice::Callee;
use crate::diagnostic::Fallible;
use crate::dialect::readable;
use crate::ir::{
    BlockId, Builder, Cfg, Compound, Constant, Context, Effect, Exit, Function, Op, Parameter, Role, RootId, RootKind,
    Transfer, Type, Unit, Value,
};
use crate::limits::{MAX_INSTRUCTIONS, MAX_PARAMETERS};
use crate::optimise::{self, Reach};
use crate::split::{pack, packed_type, parts_of, unpack};

/// How far behind a pointer a kept function may reach.
const MAX_WORDS: u64 = 256;

/// A root that stands for whatever a pointer parameter leads to.
struct StandIn {
    root: RootId,
    /// Where the pointer's parts start among the arguments.
    pointer: usize,
}

/// A quick test, which most callees that cannot be kept fail.
pub fn may_only_compute(f: &Function) -> bool {
    let order = Cfg::of(f).order;
    let may_vanish = |op| matches!(op, Op::Access(_) | Op::Copy { .. } | Op::Fill { .. } | Op::Offset | Op::Inline(_));
    order.iter().all(|&block| goes_on(f, block))
        && f.insts_in(&order).into_iter().all(|value| computes(f[value].op) || may_vanish(f[value].op))
}

pub fn outline(cx: &mut Context, source: &Unit, callee: &Callee, callees: &Callees) -> Fallible<Option<(Kept, Unit)>> {
    if !(source.result.is_void() || holds_only_numbers(cx, source.result)) {
        return Ok(None);
    }
    let mut function = Function::default();
    let b = &mut Builder::new(cx, &mut function).blaming(source.at);
    let mut inputs = Vec::new();
    let Some((arguments, stand_ins)) = stand_in_arguments(b, &source.parameters, &mut inputs)? else { return Ok(None) };
    let pointers: Vec<_> = stand_ins.iter().map(|stand_in| stand_in.pointer).collect();
    if !only_follows_pointers(&source.function, &pointers, callees) {
        return Ok(None);
    }
    let result = packed_type(b.cx, source.result)?;
    let result = callee.splice(b, &arguments, result, &[]);
    let results = if b.ty(result).is_void() { Vec::new() } else { unpack(b, result) };
    return_all(b, &results);
    callees.simplify_and_keep_calls(b)?;
    optimise::expand_copies(b)?;
    optimise::promote_locals(b, Reach::Locals)?;

    let Some(words) = touched_words(b, &stand_ins) else { return Ok(None) };
    let outputs = pass_words(b, &stand_ins, &words, &mut inputs);
    stand_ins.iter().for_each(|stand_in| b.cx[stand_in.root].kind = RootKind::Local { repeated: false });
    optimise::simplify(b)?;
    optimise::promote_locals(b, Reach::Locals)?;
    drop_unused_inputs(b.f, &mut inputs);
    let Some(returned) = returned_value(b.f).filter(|_| inputs.len() <= MAX_PARAMETERS && only_computes(b)) else {
        return Ok(None);
    };
    if returns_integer_input(b, returned) {
        return Ok(None);
    }
    let whole_size = (b.f.live_insts().len() + callees.size_of_kept_calls(b.f)).min(MAX_INSTRUCTIONS);
    let result = b.ty(returned);
    let declare = |&value: &Value| Parameter { name: None, ty: b.ty(value), attributes: Default::default() };
    let parameters = b.f[BlockId::ENTRY].parameters.iter().map(declare).collect();
    let name = readable(&source.name);
    let unit = Unit { symbol: source.symbol, name, at: source.at, role: Role::Kept, parameters, result, function };
    Ok(Some((Kept { symbol: source.symbol, whole_size, pointers, result, inputs, outputs, words }, unit)))
}

/// Gives the function a parameter for each number, and a root for each pointer. It can take nothing else.
fn stand_in_arguments(
    b: &mut Builder,
    parameters: &[Parameter],
    inputs: &mut Vec<Input>,
) -> Fallible<Option<(Vec<Value>, Vec<StandIn>)>> {
    let mut arguments = Vec::new();
    let mut stand_ins = Vec::new();
    for parameter in parameters {
        if parameter.ty.is_pointer() && !parameter.ty.is_vector() {
            let words = b.cx.types.intern_sized(Compound::Array { element: Type::I32, count: MAX_WORDS })?;
            let root = b.cx.add_root(RootKind::Passed, StorageClass::Function, words, b.at)?;
            stand_ins.push(StandIn { root, pointer: arguments.len() });
            let start = b.start_of(root);
            arguments.extend([start.offset, start.base]);
        } else if holds_only_numbers(b.cx, parameter.ty) {
            for part in parts_of(b.cx, parameter.ty)? {
                inputs.push(Input::Argument(arguments.len()));
                arguments.push(b.f.add_parameter(BlockId::ENTRY, part.ty, b.at));
            }
        } else {
            return Ok(None);
        }
    }
    arguments.push(b.undef(Type::TOKEN));
    Ok(Some((arguments, stand_ins)))
}

/// A pointer that is compared, or taken for a number, would tell its stand-in from the real thing.
fn only_follows_pointers(f: &Function, pointers: &[usize], callees: &Callees) -> bool {
    let parameters = &f[BlockId::ENTRY].parameters;
    let mut parts: FxHashSet<_> = pointers.iter().flat_map(|&start| &parameters[start..start + 2]).copied().collect();
    let order = Cfg::of(f).order;
    for user in f.insts_in(&order) {
        let is_followed = |position: usize| match f[user].op {
            Op::Offset => position == 0,
            Op::Access(_) | Op::Fill { .. } => position < 2,
            Op::Copy { .. } => position < 4,
            Op::Inline(callee) => callees.kept.get(&callee).is_some_and(|kept| kept.takes_pointer_at(position)),
            _ => false,
        };
        let operands = f.operands(user).iter().map(|&operand| f.resolve(operand));
        let positions: Vec<_> = (0..).zip(operands).filter(|(_, operand)| parts.contains(operand)).collect();
        if !positions.iter().all(|&(position, _)| is_followed(position)) {
            return false;
        } else if f[user].op == Op::Offset && !positions.is_empty() {
            parts.insert(user);
        }
    }
    !order.iter().flat_map(|&block| f[block].exit.values()).any(|value| parts.contains(&f.resolve(value)))
}

fn holds_only_numbers(cx: &Context, ty: Type) -> bool {
    let is_number = |ty: &Type| ty.is_number() && parts_of(cx, *ty).is_ok();
    cx.types.fields(ty).unwrap_or(&[ty]).iter().all(is_number)
}

fn return_all(b: &mut Builder, parts: &[Value]) {
    let packed = (!parts.is_empty()).then(|| pack(b, parts));
    b.end(Exit::new(Transfer::Return, packed, Vec::new()));
}

fn returning_block(f: &Function) -> Option<BlockId> {
    Cfg::of(f).order.into_iter().find(|&block| f[block].exit.transfer == Transfer::Return)
}

fn returned_value(f: &Function) -> Option<Value> {
    f[returning_block(f)?].exit.operand
}

/// The words behind the pointers that are accessed, unless an offset is not known.
fn touched_words(b: &Builder, stand_ins: &[StandIn]) -> Option<Vec<Word>> {
    let insts = b.f.live_insts();
    let casts_to_float = |&&value: &&Value| b.f[value].op == Op::Spirv(S::Bitcast) && b.ty(value) == Type::F32;
    let used_as_float: FxHashSet<_> = insts.iter().filter(casts_to_float).map(|&cast| b.f.operands(cast)[0]).collect();
    let was_float = |value| b.defined_by(value, Op::Spirv(S::Bitcast)).is_some_and(|from| b.ty(from[0]) == Type::F32);
    let mut words = BTreeMap::new();
    for value in insts {
        let Some(access) = b.as_access(value) else { continue };
        let root = b.cx.constants.root(access.pointer.base);
        let Some(&StandIn { pointer, .. }) = stand_ins.iter().find(|stand_in| Some(stand_in.root) == root) else {
            continue;
        };
        let start = b.number(access.pointer.offset)?;
        let end = start + u64::from(access.access.bytes) * u64::from(access.ty.count());
        let is_float =
            access.ty.element() == Type::F32 || access.value.map_or(used_as_float.contains(&value), was_float);
        for index in start / 4..Some(end.div_ceil(4)).filter(|&end| end <= MAX_WORDS)? {
            let offset = 4 * index as u32;
            let word =
                words.entry((pointer, offset)).or_insert(Word { pointer, offset, ty: Type::I32, is_written: false });
            word.ty = if is_float { Type::F32 } else { word.ty };
            word.is_written |= access.access.writes();
        }
    }
    Some(words.into_values().collect())
}

/// Each word comes in as a parameter. Those that are written go out after the result, and are returned.
fn pass_words(b: &mut Builder, stand_ins: &[StandIn], words: &[Word], inputs: &mut Vec<Input>) -> Vec<Word> {
    let start = |b: &mut Builder, word: &Word| {
        let stand_in = &stand_ins[stand_ins.partition_point(|stand_in| stand_in.pointer < word.pointer)];
        b.start_of(stand_in.root)
    };
    b.prepend(BlockId::ENTRY, |b| {
        for word in words {
            inputs.push(Input::Word(*word));
            let parameter = b.f.add_parameter(BlockId::ENTRY, word.ty, b.at);
            let start = start(b, word);
            word.store(b, start, parameter);
        }
    });
    let outputs: Vec<_> = words.iter().copied().filter(|word| word.is_written).collect();
    if let Some(block) = returning_block(b.f) {
        b.block = block;
        let mut results = b.f[block].exit.operand.map(|result| unpack(b, result)).unwrap_or_default();
        for word in &outputs {
            let start = start(b, word);
            results.push(word.load(b, start));
        }
        return_all(b, &results);
    }
    outputs
}

fn drop_unused_inputs(f: &mut Function, inputs: &mut Vec<Input>) {
    let uses = f.use_counts(&Cfg::of(f).order);
    let all = std::mem::take(&mut f[BlockId::ENTRY].parameters).into_iter().zip(std::mem::take(inputs));
    (f[BlockId::ENTRY].parameters, *inputs) = all.filter(|(parameter, _)| uses[parameter.index()] > 0).unzip();
}

fn goes_on(f: &Function, block: BlockId) -> bool {
    f[block].exit.transfer == Transfer::Return || !f[block].exit.edges.is_empty()
}

/// Whether an operation means the same in any function and in any stage.
fn computes(op: Op) -> bool {
    match op {
        Op::Spirv(_) | Op::Glsl(_) => op.effect() == Effect::None && !op.is_convergent(),
        _ => matches!(op, Op::Freeze | Op::Apply(_)),
    }
}

fn only_computes(b: &Builder) -> bool {
    let order = Cfg::of(b.f).order;

    order.iter().all(|&block| goes_on(b.f, block))
        && b.f.insts_in(&order).into_iter().all(|value| computes(b.f[value].op))
        && b.f.mentions(&order, |value| (!is_plain_constant(b, value)).then_some(())).is_empty()
}

fn is_plain_constant(b: &Builder, value: Value) -> bool {
    match b.cx.constants.get(value) {
        Some(Constant::Aggregate(lanes)) => lanes.iter().all(|&lane| is_plain_constant(b, lane)),
        constant => matches!(constant, None | Some(Constant::Bits(_) | Constant::Undef | Constant::Literal(_))),
    }
}

/// An integer that is only handed through may be a pointer or a handle, and the caller must see where that goes.
fn returns_integer_input(b: &Builder, returned: Value) -> bool {
    let incoming = b.f.incoming(&Cfg::of(b.f).order);
    let inputs = &b.f[BlockId::ENTRY].parameters;
    let mut seen = FxHashSet::default();
    let mut stack = vec![returned];
    while let Some(value) = stack.pop() {
        if value.is_constant() || b.ty(value).is_float() || b.ty(value).is_bool() || !seen.insert(value) {
            continue;
        }
        match b.f[value].op {
            Op::Parameter if inputs.contains(&value) => return true,
            Op::Parameter => stack.extend(&incoming[value.index()]),
            Op::Freeze | Op::Spirv(S::Select | S::CompositeConstruct | S::CompositeExtract) => {
                stack.extend(b.f.operands(value));
            }
            _ => {}
        }
    }
    false
}
