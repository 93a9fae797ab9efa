//! Afterwards each access and image operation names its roots: a base is a root, an element of one, or a texel of
//! either. Where a base may name several, a switch on its tag picks one copy of the operation.

mod origins;

use rustc_hash::FxHashMap;
use spirv::{Op as S, StorageClass};

use super::TAG_BITS;
use crate::diagnostic::{Fallible, fault};
use crate::intrinsics::atomic_update;
use crate::ir::{Access, Action, BlockId, Builder, Cfg, Edge, Exit, Op, Rewrite, RootId, Transfer, Type, Value, mask};
use crate::limits::MAX_EXPANDED;
use origins::Origins;

const COORDINATE: Type = Type::I32.with_lanes(3);
/// What one copy of an access costs with its block, counted in instructions.
const COPY_WEIGHT: usize = 16;

/// How many of an operation's first operands are bases.
fn base_operands(op: Op) -> usize {
    match op {
        Op::Access(_) | Op::Length(_) => 1,
        Op::Image(..) => 2,
        _ => 0,
    }
}

/// The root that a base names outright.
pub fn root_of(b: &Builder, base: Value) -> Option<RootId> {
    match b.f.op(base) {
        Some(Op::Element | Op::Texel) => root_of(b, b.f.operands(base)[0]),
        _ => b.cx.constants.root(base),
    }
}

/// Whether operand `at` of an operation can be this root. A punned handle could be any.
fn suits(b: &Builder, op: Op, at: usize, root: RootId, is_texel: bool) -> bool {
    let (own, types) = (&b.cx[root], &b.cx.types);
    match op {
        Op::Image(..) if at == 1 => {
            own.class == StorageClass::UniformConstant && types.image(own.ty).is_none_or(|image| image.combined)
        }
        Op::Image(_, ty) | Op::Length(ty) => own.binding().is_some() && types.alike(own.ty, ty),
        _ => own.data.is_some() || is_texel && types.image(own.ty).is_some(),
    }
}

fn is_writable(b: &Builder, root: RootId) -> bool {
    match b.cx[root].class {
        StorageClass::UniformConstant => b.cx.types.image(b.cx[root].ty).is_some_and(|image| image.is_storage()),
        class => !matches!(class, StorageClass::Uniform | StorageClass::PushConstant | StorageClass::Input),
    }
}

fn is_resolved(b: &Builder, value: Value) -> bool {
    let (op, operands) = (b.f[value].op, b.f.operands(value));
    (0..base_operands(op)).all(|at| match (root_of(b, operands[at]), op) {
        (Some(root), Op::Access(access)) => {
            let plain = access.ordering.is_none() || b.cx[root].is_shared();
            suits(b, op, at, root, b.f.op(operands[at]) == Some(Op::Texel))
                && plain
                && (!access.writes() || is_writable(b, root))
        }
        (Some(root), _) => suits(b, op, at, root, false),
        (None, _) => at == 1 && !op.family().takes_sampler(),
    })
}

struct Resolver {
    origins: Origins,
    /// The coordinate that travels beside each select or parameter that may point to a texel.
    coordinates: FxHashMap<Value, Value>,
}

pub fn resolve(b: &mut Builder) -> Fallible {
    let order = Cfg::of(b.f).order;
    let insts = b.f.insts_in(&order);
    if b.cx.platform.linkage {
        Origins::check_private(b, &order)?;
    }
    if insts.iter().all(|&value| b.f[value].op != Op::Texel && is_resolved(b, value)) {
        return Ok(());
    }
    let mut resolver = Resolver { origins: Origins::find(b, &order)?, coordinates: FxHashMap::default() };
    resolver.check_growth(b, &insts)?;
    for &block in &order {
        for parameter in b.f[block].parameters.clone().into_iter().filter(|&own| resolver.origins.may_be_texel(own)) {
            resolver.coordinates.insert(parameter, b.f.add_parameter(block, COORDINATE, b.f[parameter].at));
        }
    }
    order.into_iter().try_for_each(|block| resolver.block(b, block))
}

impl Resolver {
    /// Counts the copies before any is built, so that a refusal is quick.
    fn check_growth(&self, b: &Builder, insts: &[Value]) -> Fallible {
        let mut copies = 0;
        for &value in insts.iter().filter(|&&value| !is_resolved(b, value)) {
            let (op, operands) = (b.f[value].op, b.f.operands(value));
            let count = |at| self.candidates(b, op, at, operands[at]).map_or(1, |roots| roots.len().max(1));
            copies += (0..base_operands(op)).map(count).product::<usize>();
            if copies * COPY_WEIGHT > MAX_EXPANDED {
                let fault =
                    fault!("telling pointers' targets apart grows this past the limit of {MAX_EXPANDED} instructions");
                return Err(fault
                    .help("keep the objects in one array, and store indices instead of pointers")
                    .at(b.f[value].at));
            }
        }
        Ok(())
    }

    fn block(&mut self, b: &mut Builder, block: BlockId) -> Fallible {
        b.rewrite_block(block, &mut |b, value| match (b.f[value].op, b.f.operands(value)) {
            (Op::Spirv(S::Select), &[condition, then, otherwise]) if self.origins.may_be_texel(value) => {
                let (then, otherwise) = (self.coordinate(b, then), self.coordinate(b, otherwise));
                self.coordinates.insert(value, b.select(condition, then, otherwise));
                Ok(Rewrite::Keep)
            }
            _ if is_resolved(b, value) => Ok(Rewrite::Keep),
            (op, operands) => self.dispatch(b, op, b.f[value].ty, operands.to_vec(), 0).map(Rewrite::Replace),
        })?;
        let mut exit = std::mem::take(&mut b.f[b.block].exit);
        for edge in &mut exit.edges {
            for index in 0..edge.arguments.len() {
                if self.origins.may_be_texel(b.f[edge.target].parameters[index]) {
                    edge.arguments.push(self.coordinate(b, edge.arguments[index]));
                }
            }
        }
        b.f[b.block].exit = exit;
        Ok(())
    }

    fn coordinate(&self, b: &mut Builder, base: Value) -> Value {
        let own = b.defined_by(base, Op::Texel).map(|operands| operands[1]);
        own.or(self.coordinates.get(&base).copied()).unwrap_or_else(|| b.undef(COORDINATE))
    }

    /// Builds the operation with its bases from `at` on resolved.
    fn dispatch(&self, b: &mut Builder, op: Op, ty: Type, mut operands: Vec<Value>, at: usize) -> Fallible<Value> {
        if at == base_operands(op) || at == 1 && !op.family().takes_sampler() {
            return finish(b, op, ty, &operands);
        }
        let (base, roots) = (operands[at], self.candidates(b, op, at, operands[at])?);
        let mut case = |b: &mut Builder, root| {
            operands[at] = self.narrow(b, op, base, root);
            self.dispatch(b, op, ty, operands.clone(), at + 1)
        };
        match roots[..] {
            // The access is undefined, so it can only be in code that never runs.
            [] => return Ok(b.undef(ty)),
            [only] => return case(b, only),
            _ => {}
        }
        let tag =
            if roots.iter().any(|&root| b.cx[root].is_arrayed()) { b.and(base, mask(TAG_BITS) as u32) } else { base };
        let (after, blocks): (_, Vec<_>) = (b.f.add_block(), roots.iter().map(|_| b.f.add_block()).collect());
        let tags: Vec<_> = roots[1..].iter().map(|&root| b.base(root)).collect();
        let exit = match tags[..] {
            [second] => Exit::branch(b.eq(tag, second), blocks[1], blocks[0]),
            _ => Exit::new(Transfer::Switch(tags), Some(tag), blocks.iter().map(|&block| Edge::from(block)).collect()),
        };
        b.end(exit);
        for (root, block) in roots.into_iter().zip(blocks) {
            b.block = block;
            let result = case(b, root)?;
            b.end(Exit::jump(after, if ty.is_void() { Vec::new() } else { vec![result] }));
        }
        b.block = after;
        Ok(if ty.is_void() { b.undef(ty) } else { b.f.add_parameter(after, ty, b.at) })
    }

    fn candidates(&self, b: &Builder, op: Op, at: usize, base: Value) -> Fallible<Vec<RootId>> {
        let mut roots = self.origins.roots(b, base)?;
        roots.retain(|&root| suits(b, op, at, root, self.origins.may_be_texel(base)));
        if let (Op::Access(access), Some(&first)) = (op, roots.first()) {
            roots.retain(|&root| !access.writes() || is_writable(b, root));
            if roots.is_empty() {
                return Err(fault!("this writes to `{}`, which a shader can only read", b.cx[first].name));
            }
        }
        Ok(roots)
    }

    /// The base, given that it names this root.
    fn narrow(&self, b: &mut Builder, op: Op, base: Value, root: RootId) -> Value {
        if root_of(b, base).is_some() {
            return base;
        }
        let mut narrowed = b.base(root);
        if b.cx[root].is_arrayed() {
            // Invocations may have come by different ways.
            let index = b.lshr(base, TAG_BITS);
            let index = b.push(Op::NonUniform, Type::I32, &[index]);
            narrowed = b.push(Op::Element, Type::I32, &[narrowed, index]);
        }
        if matches!(op, Op::Access(_)) && b.cx[root].data.is_none() {
            let coordinate = self.coordinate(b, base);
            narrowed = b.push(Op::Texel, Type::I32, &[narrowed, coordinate]);
        }
        narrowed
    }
}

/// An atomic operation on memory that no other invocation writes is a plain one.
fn finish(b: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Fallible<Value> {
    let is_private = root_of(b, operands[0]).is_some_and(|root| !b.cx[root].is_shared() && b.cx[root].data.is_some());
    let (Op::Access(access), true) = (op, is_private) else { return Ok(b.push(op, ty, operands)) };
    let plain = Access { ordering: None, ..access };
    if matches!(access.action, Action::Load | Action::Store) {
        return Ok(b.push(Op::Access(plain), ty, operands));
    }
    let old = b.push(Op::Access(plain.with(Action::Load)), ty, &operands[..2]);
    let new = atomic_update(b, access, old, &operands[2..])?;
    b.push(Op::Access(plain.with(Action::Store)), Type::VOID, &[operands[0], operands[1], new]);
    Ok(old)
}
