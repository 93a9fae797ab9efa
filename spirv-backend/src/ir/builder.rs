//! The one way to add instructions to a function. What can be folded is never added.

use spirv::Op as S;

use super::{BlockId, Cfg, Constant, Context, Edge, Exit, FastMath, Function, Op, RootId, Type, Value, sign_extend};
use crate::diagnostic::{Fallible, Fault, Position, excess};
use crate::limits::{MAX_EXPANDED, MAX_INSTRUCTIONS};

pub struct Builder<'a> {
    pub cx: &'a mut Context,
    pub f: &'a mut Function,
    /// The block that instructions are appended to.
    pub block: BlockId,
    /// The position that they are blamed on.
    pub at: Position,
    pub fast_math: FastMath,
    /// Room for the block that is being rewritten, which so keeps its own allocation.
    spare: Vec<Value>,
}

/// What a pass does with an instruction.
pub enum Rewrite {
    Keep,
    Replace(Value),
    Remove,
}

/// An operand, where a plain number takes the type of the operand beside it.
pub trait Operand {
    fn like(self, b: &mut Builder, other: Value) -> Value;
}

impl Operand for Value {
    fn like(self, _: &mut Builder, _: Value) -> Value {
        self
    }
}

impl Operand for u32 {
    fn like(self, b: &mut Builder, other: Value) -> Value {
        b.int(b.ty(other), self.into())
    }
}

impl Operand for f64 {
    fn like(self, b: &mut Builder, other: Value) -> Value {
        b.float(b.ty(other), self)
    }
}

macro_rules! operations {
    ($via:ident: $($name:ident $opcode:ident),*) => {
        $(pub fn $name(&mut self, x: Value, y: impl Operand) -> Value {
            self.$via(S::$opcode, x, y)
        })*
    };
}

#[cold]
fn too_large() -> Box<Fault> {
    excess!("large values and copies expand this past the limit of {MAX_EXPANDED} instructions")
        .help("keep large arrays and vectors in memory, and work on them in loops")
}

impl<'a> Builder<'a> {
    pub fn new(cx: &'a mut Context, f: &'a mut Function) -> Self {
        Self { cx, f, block: BlockId::ENTRY, at: 0, fast_math: FastMath::default(), spare: Vec::new() }
    }

    pub fn blaming(self, at: Position) -> Self {
        Self { at, ..self }
    }

    /// Visits each reachable instruction, definitions before uses, with its operands resolved. What the visitor
    /// builds, control flow included, lands in the instruction's place.
    pub fn rewrite(&mut self, visit: &mut dyn FnMut(&mut Self, Value) -> Fallible<Rewrite>) -> Fallible {
        Cfg::of(self.f).order.into_iter().try_for_each(|block| self.rewrite_block(block, visit))
    }

    /// Leaves the builder at the block that has inherited the exit.
    pub fn rewrite_block(
        &mut self,
        block: BlockId,
        visit: &mut dyn FnMut(&mut Self, Value) -> Fallible<Rewrite>,
    ) -> Fallible {
        let mut insts = std::mem::take(&mut self.spare);
        insts.clear();
        insts.append(&mut self.f[block].insts);
        let mut exit = std::mem::take(&mut self.f[block].exit);
        self.block = block;
        for &value in &insts {
            self.f.resolve_operands(value);
            self.at = self.f[value].at;
            self.fast_math = self.f[value].fast_math;
            match self.check_growth(0).and_then(|()| visit(self, value)) {
                Ok(Rewrite::Keep) => self.f[self.block].insts.push(value),
                Ok(Rewrite::Replace(new)) => self.f.replace(value, new),
                Ok(Rewrite::Remove) => {}
                Err(fault) => return Err(fault.at(self.at)),
            }
        }
        exit.map_values(|value| self.f.resolve(value));
        self.f[self.block].exit = exit;
        self.spare = insts;
        Ok(())
    }

    /// Whoever can turn one instruction into very many asks this as it goes. `elsewhere` counts what it keeps itself.
    #[inline(always)]
    pub fn check_growth(&self, elsewhere: usize) -> Fallible {
        if self.f.len() + elsewhere <= MAX_EXPANDED { Ok(()) } else { Err(too_large().at(self.at)) }
    }

    /// Whoever copies a function asks this. `coming` counts what it is about to add.
    pub fn check_inlined_size(&self, coming: usize) -> Fallible {
        if self.f.len() + self.f.blocks.len() + coming <= MAX_INSTRUCTIONS {
            return Ok(());
        }
        let fault = excess!("inlining grows this past the limit of {MAX_INSTRUCTIONS} instructions");
        Err(fault.help("every call is inlined: turn repeated calls into a loop").at(self.at))
    }

    /// Puts what `build` makes, which must be straight-line code, at the start of a block.
    pub fn prepend<T>(&mut self, block: BlockId, build: impl FnOnce(&mut Self) -> T) -> T {
        let later = std::mem::take(&mut self.f[block].insts);
        let resume = std::mem::replace(&mut self.block, block);
        let built = build(self);
        self.f[block].insts.extend(later);
        self.block = resume;
        built
    }

    #[inline(always)]
    pub fn ty(&self, value: Value) -> Type {
        if value.is_constant() { self.cx.constants.ty(value) } else { self.f[value].ty }
    }

    /// The bits of a constant number, splat or literal.
    pub fn number(&self, value: Value) -> Option<u64> {
        self.cx.constants.number(value)
    }

    pub fn signed_number(&self, value: Value) -> Option<i64> {
        Some(sign_extend(self.number(value)?, self.ty(value).bits()))
    }

    /// The operands of a value that this operation defines.
    pub fn defined_by(&self, value: Value, op: Op) -> Option<&[Value]> {
        (self.f.op(value) == Some(op)).then(|| self.f.operands(value))
    }

    pub fn push(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match self.fold(op, ty, operands) {
            Some(folded) => folded,
            None => self.push_unfolded(op, ty, operands),
        }
    }

    pub(super) fn push_unfolded(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.f.create(op, ty, operands, self.at);
        self.f[value].fast_math = self.fast_math;
        self.f[self.block].insts.push(value);
        value
    }

    pub fn spirv(&mut self, opcode: S, ty: Type, operands: &[Value]) -> Value {
        self.push(Op::Spirv(opcode), ty, operands)
    }

    /// Reports the fault if this place turns out to be reachable, and yields a value to carry on with.
    pub fn fail(&mut self, fault: Box<Fault>, ty: Type) -> Value {
        self.cx.deferred.push(*fault.at(self.at));
        self.push(Op::Fail(self.cx.deferred.len() as u32 - 1), Type::VOID, &[]);
        self.undef(ty)
    }

    pub fn int(&mut self, ty: Type, bits: u64) -> Value {
        self.cx.constants.bits(ty, bits)
    }

    pub fn word(&mut self, word: u32) -> Value {
        self.int(Type::I32, word.into())
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.int(ty, 0)
    }

    /// Every bit set.
    pub fn ones(&mut self, ty: Type) -> Value {
        let narrow = self.int(ty.of(Type::int(ty.bits().min(64))), u64::MAX);
        self.sext(narrow, ty)
    }

    pub fn float(&mut self, ty: Type, number: f64) -> Value {
        self.int(ty, crate::float::narrow(number.to_bits(), ty.bits()))
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.cx.constants.intern(ty, Constant::Undef)
    }

    pub fn literal(&mut self, word: u32) -> Value {
        self.cx.constants.literal(word)
    }

    /// A root's base: a pointer in a kernel, and a tag in a shader.
    pub fn base(&mut self, root: RootId) -> Value {
        let ty = if self.cx.platform.has_physical_pointers() { self.cx[root].pointer_type() } else { Type::I32 };
        self.cx.constants.intern(ty, Constant::Root(root))
    }

    /// An operation whose result has the type of its first operand.
    pub fn binary(&mut self, opcode: S, x: Value, y: impl Operand) -> Value {
        let y = y.like(self, x);
        self.spirv(opcode, self.ty(x), &[x, y])
    }

    pub fn compare(&mut self, opcode: S, x: Value, y: impl Operand) -> Value {
        let y = y.like(self, x);
        self.spirv(opcode, self.ty(x).of(Type::BOOL), &[x, y])
    }

    operations!(binary: add IAdd, sub ISub, mul IMul, udiv UDiv, and BitwiseAnd, or BitwiseOr, xor BitwiseXor);
    operations!(binary: shl ShiftLeftLogical, lshr ShiftRightLogical, ashr ShiftRightArithmetic);
    operations!(binary: fadd FAdd, fsub FSub, fmul FMul, fdiv FDiv);
    operations!(compare: eq IEqual, ne INotEqual, ult ULessThan, slt SLessThan, flt FOrdLessThan);

    pub fn not(&mut self, x: Value) -> Value {
        let ones = self.ones(self.ty(x));
        self.xor(x, ones)
    }

    pub fn negate(&mut self, x: Value) -> Value {
        let zero = self.zero(self.ty(x));
        self.sub(zero, x)
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: impl Operand) -> Value {
        let otherwise = otherwise.like(self, then);
        self.spirv(S::Select, self.ty(then), &[condition, then, otherwise])
    }

    /// `x` if this comparison of the two holds, and otherwise `y`.
    pub fn pick(&mut self, comparison: S, x: Value, y: impl Operand) -> Value {
        let y = y.like(self, x);
        let holds = self.compare(comparison, x, y);
        self.select(holds, x, y)
    }

    /// Converts each lane to `element`'s type.
    pub fn convert(&mut self, opcode: S, x: Value, element: Type) -> Value {
        self.spirv(opcode, self.ty(x).of(element), &[x])
    }

    /// Zero-extends or truncates each lane.
    pub fn zext(&mut self, x: Value, element: Type) -> Value {
        match self.ty(x) {
            from if from.is_bool() && !element.is_bool() => {
                let one = self.int(from.of(element), 1);
                self.select(x, one, 0)
            }
            from if element.is_bool() && !from.is_bool() => {
                let low = self.and(x, 1);
                self.ne(low, 0)
            }
            _ => self.convert(S::UConvert, x, element),
        }
    }

    /// Sign-extends or truncates each lane.
    pub fn sext(&mut self, x: Value, element: Type) -> Value {
        match self.ty(x) {
            from if from.bits() >= element.bits() => self.zext(x, element),
            from if from.is_bool() => {
                let ones = self.ones(from.of(element));
                self.select(x, ones, 0)
            }
            _ => self.convert(S::SConvert, x, element),
        }
    }

    pub fn freeze(&mut self, x: Value) -> Value {
        self.push(Op::Freeze, self.ty(x), &[x])
    }

    pub fn bitcast(&mut self, x: Value, ty: Type) -> Value {
        self.spirv(S::Bitcast, ty, &[x])
    }

    /// A member of an aggregate or a lane of a vector. A scalar is its own lane.
    pub fn extract(&mut self, x: Value, index: u32) -> Value {
        let Some(member) = self.cx.types.member(self.ty(x), index.into()) else { return x };
        let index = self.literal(index);
        self.spirv(S::CompositeExtract, member, &[x, index])
    }

    /// The lanes of a vector, or a scalar alone.
    pub fn lanes(&mut self, x: Value) -> Vec<Value> {
        (0..self.ty(x).count()).map(|lane| self.extract(x, lane)).collect()
    }

    /// The inverse of [`Self::lanes`], which makes aggregates too.
    pub fn construct(&mut self, ty: Type, members: &[Value]) -> Value {
        match members {
            &[only] if self.ty(only) == ty => only,
            _ => self.spirv(S::CompositeConstruct, ty, members),
        }
    }

    /// The lanes as a vector, or one alone as a scalar.
    pub fn gather(&mut self, lanes: &[Value]) -> Value {
        self.construct(self.ty(lanes[0]).times(lanes.len() as u32), lanes)
    }

    /// The first lanes of `x`, and zeros after them, as a value with the lanes of `shape`.
    pub fn resize(&mut self, x: Value, shape: Type) -> Value {
        let mut lanes = self.lanes(x);
        let element = self.ty(x).element();
        lanes.resize(shape.count() as usize, self.zero(element));
        self.construct(shape.of(element), &lanes)
    }

    /// A scalar in each lane of `shape`. A vector stays as it is.
    pub fn splat(&mut self, x: Value, shape: Type) -> Value {
        if self.ty(x).is_vector() { x } else { self.construct(shape.of(self.ty(x)), &vec![x; shape.count() as usize]) }
    }

    /// Applies a scalar operation to each lane of the operands.
    pub fn each_lane(
        &mut self,
        ty: Type,
        operands: &[Value],
        apply: &mut dyn FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let lane = |lane| {
            let scalars: Vec<_> = operands.iter().map(|&operand| self.extract(operand, lane)).collect();
            apply(self, &scalars)
        };
        let lanes: Vec<_> = (0..ty.count()).map(lane).collect();
        self.construct(ty, &lanes)
    }

    /// A byte offset moved by a constant.
    pub fn offset_by(&mut self, offset: Value, bytes: i64) -> Value {
        let ty = self.ty(offset);
        let operands = [offset, self.int(ty, bytes as u64), self.int(ty, 1)];
        self.push(Op::Offset, ty, &operands)
    }

    /// Ends the current block.
    pub fn end(&mut self, exit: Exit) {
        self.f[self.block].exit = Exit { at: self.at, ..exit };
    }

    /// Ends the current block with an exit that leads nowhere, and carries on in a block that nothing reaches.
    pub fn leave(&mut self, exit: Exit) {
        self.end(exit);
        self.block = self.f.add_block();
    }

    /// Builds `if condition { then } else { otherwise }`, where both arms yield a `ty`.
    pub fn choose(
        &mut self,
        condition: Value,
        ty: Type,
        arm: &mut dyn FnMut(&mut Self, bool) -> Fallible<Value>,
    ) -> Fallible<Value> {
        if let Some(holds) = self.number(condition) {
            return arm(self, holds != 0);
        }
        let [then, otherwise] = [(); 2].map(|()| self.f.add_block());
        self.end(Exit::branch(condition, then, otherwise));
        self.join(&[then, otherwise], ty, &mut |b, index| arm(b, index == 0))
    }

    /// Fills each of these blocks, and carries on where they meet, with the `ty` that each yields.
    pub fn join(
        &mut self,
        arms: &[BlockId],
        ty: Type,
        fill: &mut dyn FnMut(&mut Self, usize) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let after = self.f.add_block();
        let members = self.cx.types.fields(ty).map_or(vec![ty], <[_]>::to_vec);
        let is_record = self.cx.types.fields(ty).is_some();
        let members = members.into_iter().filter(|member| !member.is_void());
        let merged: Vec<_> = members.map(|member| self.f.add_parameter(after, member, self.at)).collect();
        for (index, &arm) in arms.iter().enumerate() {
            self.block = arm;
            let result = fill(self, index)?;
            let member = |member| if is_record { self.extract(result, member) } else { result };
            let arguments = (0..merged.len() as u32).map(member).collect();
            self.end(Exit::jump(after, arguments));
        }
        self.block = after;
        Ok(if ty.is_void() { self.undef(ty) } else { self.construct(ty, &merged) })
    }

    /// Builds `while condition(state) { state = body(state) }`, and yields the last state.
    pub fn repeat(
        &mut self,
        initial: &[Value],
        condition: &mut dyn FnMut(&mut Self, &[Value]) -> Value,
        body: &mut dyn FnMut(&mut Self, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let [header, inside, after] = [(); 3].map(|()| self.f.add_block());
        let state: Vec<_> =
            initial.iter().map(|&value| self.f.add_parameter(header, self.ty(value), self.at)).collect();
        self.end(Exit::jump(header, initial.to_vec()));
        self.block = header;
        let again = condition(self, &state);
        self.end(Exit::branch(again, Edge::from(inside), Edge::from(after)));
        self.block = inside;
        let next = body(self, &state);
        self.end(Exit::jump(header, next));
        self.block = after;
        state
    }
}
