//! Afterwards each access and image operation names its roots: a base is a root, an element of one, or a texel of
//! either. Where a base may name several, a switch on its tag picks one copy of the operation.

use rustc_hash::FxHashMap;
use spirv::{Op as S, StorageClass};

use super::TAG_BITS;
use super::origins::Origins;
use crate::diagnostic::{Fallible, excess, fault};
use crate::intrinsics::atomic_update;
use crate::ir::{
    Access, Action, BlockId, Builder, Cfg, Edge, Exit, Family, Op, Rewrite, RootId, RootKind, Transfer, Type, Value,
    mask,
};
use crate::limits::MAX_EXPANDED;

const COORDINATE: Type = Type::I32.with_lanes(3);
/// What one copy of an access costs with its block, counted in instructions.
const COPY_WEIGHT: usize = 16;

/// An instruction whose bases are to be resolved.
#[derive(Clone, Copy)]
struct Operation {
    op: Op,
    ty: Type,
}

impl Operation {
    fn of(b: &Builder, value: Value) -> Self {
        Self { op: b.f[value].op, ty: b.f[value].ty }
    }

    /// Whether the operand at a position can be this root. A punned handle could be any.
    fn suits(self, b: &Builder, position: usize, root: RootId, is_texel: bool) -> bool {
        let root = &b.cx[root];
        let types = &b.cx.types;
        let is_device = root.kind == RootKind::Device && is_texel;
        match (self.op, position) {
            (Op::Image(..), 1) => {
                types.is_target(root.ty, "Sampler") || types.image(root.ty).is_some_and(|image| image.combined)
            }
            (Op::Length(Type::VOID), _) => root.binding().is_some() && root.data.is_some(),
            (Op::Image(_, ty) | Op::Length(ty), _) => root.binding().is_some() && types.alike(root.ty, ty),
            (Op::OnVariables(S::TraceRayKHR), 0) | (Op::OnVariables(S::RayQueryInitializeKHR), 1) => {
                is_device || types.is_target(root.ty, "AccelerationStructureKHR")
            }
            (Op::OnVariables(S::TraceRayKHR), _) => {
                matches!(root.class, StorageClass::RayPayloadKHR | StorageClass::IncomingRayPayloadKHR)
            }
            (Op::OnVariables(S::ExecuteCallableKHR), _) => {
                matches!(root.class, StorageClass::CallableDataKHR | StorageClass::IncomingCallableDataKHR)
            }
            (Op::OnVariables(S::EmitMeshTasksEXT), _) => root.class == StorageClass::TaskPayloadWorkgroupEXT,
            (Op::OnVariables(_), _) if self.op.family() == Family::CooperativeAccess => {
                is_device || matches!(root.class, StorageClass::StorageBuffer | StorageClass::Workgroup)
            }
            (Op::OnVariables(_), _) => types.is_target(root.ty, "RayQueryKHR"),
            (Op::Access(access), _) if matches!(root.kind, RootKind::Handles { .. }) => {
                !access.writes() && self.ty == Type::I32
            }
            _ => root.data.is_some() || is_device || is_texel && types.image(root.ty).is_some(),
        }
    }
}

fn is_writable(b: &Builder, root: RootId) -> bool {
    use StorageClass::{Input, PushConstant, ShaderRecordBufferKHR, Uniform, UniformConstant};
    match b.cx[root].class {
        UniformConstant => b.cx.types.image(b.cx[root].ty).is_some_and(|image| image.is_storage()),
        class => !matches!(class, Uniform | PushConstant | Input | ShaderRecordBufferKHR),
    }
}

fn is_resolved(b: &Builder, value: Value) -> bool {
    let operation = Operation::of(b, value);
    operation.op.base_positions().iter().all(|&position| {
        let base = b.f.operands(value)[position];
        let Some(root) = b.root_of(base) else { return false };
        let is_lawful = |access: Access| {
            let needs_no_atomic = access.ordering.is_some() && !b.cx[root].is_shared();
            !needs_no_atomic && (!access.writes() || is_writable(b, root))
        };
        operation.suits(b, position, root, b.f.op(base) == Some(Op::Texel))
            && !matches!(b.cx[root].kind, RootKind::Handles { .. })
            && b.as_access(value).is_none_or(|operands| is_lawful(operands.access))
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
    if insts.iter().all(|&value| !matches!(b.f[value].op, Op::Texel | Op::Coordinate) && is_resolved(b, value)) {
        return Ok(());
    }
    let mut resolver = Resolver { origins: Origins::find(b, &order)?, coordinates: FxHashMap::default() };
    resolver.check_growth(b, &insts)?;
    for &block in &order {
        for parameter in
            b.f[block].parameters.clone().into_iter().filter(|&parameter| resolver.origins.may_be_texel(parameter))
        {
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
            let operation = Operation::of(b, value);
            let candidates = |&position: &usize| self.candidates(b, operation, position, b.f.operands(value)[position]);
            let counts = operation
                .op
                .base_positions()
                .iter()
                .map(candidates)
                .map(|roots| roots.map_or(1, |roots| roots.len().max(1)));
            copies += counts.product::<usize>();
            if copies * COPY_WEIGHT > MAX_EXPANDED {
                let fault =
                    excess!("telling pointers' targets apart grows this past the limit of {MAX_EXPANDED} instructions");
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
                let then = self.coordinate(b, then);
                let otherwise = self.coordinate(b, otherwise);
                self.coordinates.insert(value, b.select(condition, then, otherwise));
                Ok(Rewrite::Keep)
            }
            (Op::Coordinate, &[base]) => Ok(Rewrite::Replace(self.coordinate(b, base))),
            _ if is_resolved(b, value) => Ok(Rewrite::Keep),
            (op, operands) => {
                self.dispatch(b, Operation::of(b, value), operands.to_vec(), op.base_positions()).map(Rewrite::Replace)
            }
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
        let direct = b.defined_by(base, Op::Texel).map(|operands| operands[1]);
        direct.or(self.coordinates.get(&base).copied()).unwrap_or_else(|| b.undef(COORDINATE))
    }

    /// Builds the operation with its bases at these positions resolved.
    fn dispatch(
        &self,
        b: &mut Builder,
        operation: Operation,
        mut operands: Vec<Value>,
        positions: &[usize],
    ) -> Fallible<Value> {
        let [position, ref later @ ..] = *positions else { return finish(b, operation, &operands) };
        let base = operands[position];
        let roots = self.candidates(b, operation, position, base)?;
        let mut case = |b: &mut Builder, base, root| {
            operands[position] = self.narrow(b, position, operation, base, root);
            self.dispatch(b, operation, operands.clone(), later)
        };
        match roots[..] {
            // The access is undefined, so it can only be in code that never runs.
            [] => return Ok(b.undef(operation.ty)),
            [only] => return case(b, base, only),
            _ => {}
        }
        let tag =
            if roots.iter().any(|&root| b.cx[root].is_arrayed()) { b.and(base, mask(TAG_BITS) as u32) } else { base };
        if operation.op.takes_derivatives() {
            // A branch would part the neighbours that the derivatives come from, so every candidate is sampled.
            let mut chosen = None;
            for root in roots {
                let first = b.base(root);
                let is_it = b.eq(tag, first);
                let within_bounds = b.select(is_it, base, first);
                let sample = case(b, within_bounds, root)?;
                chosen = Some(chosen.map_or(sample, |otherwise| select(b, is_it, sample, otherwise)));
            }
            return Ok(chosen.unwrap_or(base));
        }
        let arms: Vec<_> = roots.iter().map(|_| b.f.add_block()).collect();
        let tags: Vec<_> = roots[1..].iter().map(|&root| b.base(root)).collect();
        let exit = match tags[..] {
            [second] => Exit::branch(b.eq(tag, second), arms[1], arms[0]),
            _ => Exit::new(Transfer::Switch(tags), Some(tag), arms.iter().copied().map(Edge::from).collect()),
        };
        b.end(exit);
        b.join(&arms, operation.ty, &mut |b, arm| case(b, base, roots[arm]))
    }

    fn candidates(&self, b: &Builder, operation: Operation, position: usize, base: Value) -> Fallible<Vec<RootId>> {
        let mut roots = self.origins.all_roots(b, base);
        if roots.is_empty() && self.origins.may_be_loaded(b, base) {
            let fault = fault!("this pointer or handle comes from no variable or resource of the shader");
            return Err(fault.help("turn a device address into a pointer with `__spirv_ConvertUToPtr`"));
        }
        let first = roots.first().copied();
        roots.retain(|&root| operation.suits(b, position, root, self.origins.may_be_texel(base)));
        match (operation.op, first, roots.first()) {
            (Op::OnVariables(opcode), Some(first), None) => {
                Err(fault!("`{}` is not the kind of variable that Op{opcode:?} takes here", b.cx[first].name))
            }
            (Op::Access(access), _, Some(&first)) if access.writes() => {
                roots.retain(|&root| is_writable(b, root));
                if roots.is_empty() {
                    return Err(fault!("this writes to `{}`, which a shader can only read", b.cx[first].name));
                } else if roots.iter().any(|&root| !b.cx[root].read_only) {
                    roots.retain(|&root| !b.cx[root].read_only || !b.cx[root].is_private());
                }
                Ok(roots)
            }
            _ => Ok(roots),
        }
    }

    /// The base, given that it names this root.
    fn narrow(&self, b: &mut Builder, position: usize, operation: Operation, base: Value, root: RootId) -> Value {
        if b.root_of(base).is_some() {
            return base;
        }
        let mut narrowed = b.base(root);
        if b.cx[root].is_arrayed() {
            // Invocations may have come by different ways.
            let index = b.lshr(base, TAG_BITS);
            let index = b.push(Op::NonUniform, Type::I32, &[index]);
            narrowed = b.push(Op::Element, Type::I32, &[narrowed, index]);
        }
        if !operation.suits(b, position, root, false) {
            let coordinate = self.coordinate(b, base);
            narrowed = b.push(Op::Texel, Type::I32, &[narrowed, coordinate]);
        }
        narrowed
    }
}

/// Before SPIR-V 1.4 a selection takes no struct.
fn select(b: &mut Builder, condition: Value, then: Value, otherwise: Value) -> Value {
    let Some(count) = b.cx.types.member_count(b.ty(then)) else { return b.select(condition, then, otherwise) };
    let member = |index| {
        let [then, otherwise] = [then, otherwise].map(|record| b.extract(record, index));
        b.select(condition, then, otherwise)
    };
    let members: Vec<_> = (0..count as u32).map(member).collect();
    b.construct(b.ty(then), &members)
}

/// An atomic operation on memory that no other invocation writes is a plain one.
fn finish(b: &mut Builder, Operation { op, ty }: Operation, operands: &[Value]) -> Fallible<Value> {
    let is_private = b.root_of(operands[0]).is_some_and(|root| !b.cx[root].is_shared() && b.cx[root].data.is_some());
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
