//! Afterwards a sample's offset is a signed constant, as Vulkan demands. Only a gather may compute one.
//!
//! An offset that is known only at run time picks among copies of the sample, one for each value from -8 to 7. That is
//! the range that every device has. A driver that specialises a constant folds the choice away.

use spirv::{GlslStd450Op, ImageOperands as Mask, Op as S};

use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Constant, Edge, Exit, Family, Op, Rewrite, Transfer, Type, Value};

const LEAST: i64 = -8;
const CHOICES: u32 = 16;

/// Each sample that takes its level from its neighbours, with the one that is given gradients.
const EXPLICIT_FORMS: [(S, S); 4] = [
    (S::ImageSampleImplicitLod, S::ImageSampleExplicitLod),
    (S::ImageSampleDrefImplicitLod, S::ImageSampleDrefExplicitLod),
    (S::ImageSparseSampleImplicitLod, S::ImageSparseSampleExplicitLod),
    (S::ImageSparseSampleDrefImplicitLod, S::ImageSparseSampleDrefExplicitLod),
];

/// An [`Op::Image`] that has an offset.
struct Sample {
    opcode: S,
    image: Type,
    ty: Type,
    /// The image, the sampler, the coordinate and perhaps a reference.
    fixed: Vec<Value>,
    /// Less the offset's bit.
    mask: Mask,
    /// The optional operands on either side of the offset.
    before: Vec<Value>,
    after: Vec<Value>,
}

pub fn make_constant(b: &mut Builder) -> Fallible {
    if !b.f.has_had(|inst| matches!(inst.op, Op::Image(..))) {
        return Ok(());
    }
    b.rewrite(&mut |b, value| {
        let Some((mut sample, offset)) = Sample::of(b, value) else { return Ok(Rewrite::Keep) };
        let mut lanes = b.lanes(offset);
        if lanes.iter().any(|&lane| known(b, lane).is_none()) {
            match Family::of(sample.opcode) {
                Family::Gather => return Ok(Rewrite::Replace(sample.build(b, Mask::OFFSET, &[offset]))),
                Family::ImplicitSample => sample.take_gradients(b)?,
                _ => {}
            }
        }
        sample.choose(b, &mut lanes).map(Rewrite::Replace)
    })
}

fn known(b: &Builder, lane: Value) -> Option<u64> {
    b.number(lane).or(b.cx.constants.is_undef(lane).then_some(0))
}

impl Sample {
    fn of(b: &Builder, value: Value) -> Option<(Self, Value)> {
        let Op::Image(opcode, image) = b.f[value].op else { return None };
        let operands = b.f.operands(value);
        let place = operands.iter().position(|&operand| b.cx.constants.literal_word(operand).is_some())?;
        let (fixed, [literal, optional @ ..]) = operands.split_at(place) else { return None };
        let offsets = Mask::OFFSET | Mask::CONST_OFFSET;
        let mask = Some(Mask::from_bits_retain(b.cx.constants.literal_word(*literal)?))
            .filter(|mask| mask.intersects(offsets))?;
        let earlier =
            (mask & (Mask::BIAS | Mask::LOD | Mask::GRAD)).iter().count() + usize::from(mask.contains(Mask::GRAD));
        let (before, [offset, after @ ..]) = optional.split_at_checked(earlier)? else { return None };
        let sample = Self {
            opcode,
            image,
            ty: b.f[value].ty,
            fixed: fixed.into(),
            mask: mask - offsets,
            before: before.into(),
            after: after.into(),
        };
        Some((sample, *offset))
    }

    fn build(&self, b: &mut Builder, kind: Mask, offset: &[Value]) -> Value {
        let mask = Some(self.mask | kind).filter(|mask| !mask.is_empty()).map(|mask| b.literal(mask.bits()));
        b.push(
            Op::Image(self.opcode, self.image),
            self.ty,
            &[&self.fixed, mask.as_slice(), &self.before, offset, &self.after].concat(),
        )
    }

    /// Neighbours may choose different copies, so the derivatives are taken first.
    fn take_gradients(&mut self, b: &mut Builder) -> Fallible {
        let explicit = EXPLICIT_FORMS.iter().find(|(implicit, _)| *implicit == self.opcode);
        self.opcode = explicit.ok_or_else(|| fault!("a projective sample needs a constant offset"))?.1;
        let axes = b.cx.types.image(self.image).map_or(1, |image| image.axes());
        let mut position = b.resize(self.fixed[2], Type::F32.times(axes));
        let mut gradients = [S::DPdx, S::DPdy].map(|derivative| b.spirv(derivative, b.ty(position), &[position]));
        if let Some(&bias) = self.before.first() {
            let factor = b.push(Op::Glsl(GlslStd450Op::Exp2), Type::F32, &[bias]);
            position = b.splat(factor, b.ty(position));
            gradients = gradients.map(|gradient| b.fmul(gradient, position));
        }
        self.mask = (self.mask - Mask::BIAS) | Mask::GRAD;
        self.before = gradients.into();
        Ok(())
    }

    /// Switches on the first lane that is not known, and then on the next.
    fn choose(&self, b: &mut Builder, lanes: &mut [Value]) -> Fallible<Value> {
        let Some(axis) = lanes.iter().position(|&lane| known(b, lane).is_none()) else {
            return Ok(self.with_constant(b, lanes));
        };
        let unknown = lanes[axis];
        let raised = b.sub(unknown, LEAST as u32);
        let selector = b.and(raised, CHOICES - 1);
        let arms: Vec<_> = (0..CHOICES).map(|_| b.f.add_block()).collect();
        let cases = (1..CHOICES).map(|case| b.word(case)).collect();
        b.end(Exit::new(Transfer::Switch(cases), Some(selector), arms.iter().copied().map(Edge::from).collect()));
        let result = b.join(&arms, self.ty, &mut |b, choice| {
            lanes[axis] = b.word((LEAST + choice as i64) as u32);
            self.choose(b, lanes)
        });
        lanes[axis] = unknown;
        result
    }

    fn with_constant(&self, b: &mut Builder, lanes: &[Value]) -> Value {
        let numbers: Vec<_> = lanes.iter().filter_map(|&lane| known(b, lane)).collect();
        if numbers.iter().all(|&number| number == 0) {
            return self.build(b, Mask::NONE, &[]);
        }
        let [scalar, vector] = [1, lanes.len() as u32].map(|count| b.cx.types.signed(Type::I32.times(count)));
        let lanes: Vec<_> =
            numbers.into_iter().map(|number| b.cx.constants.intern(scalar, Constant::Bits(number))).collect();
        let offset =
            if let [only] = lanes[..] { only } else { b.cx.constants.intern(vector, Constant::Aggregate(lanes)) };
        self.build(b, Mask::CONST_OFFSET, &[offset])
    }
}
