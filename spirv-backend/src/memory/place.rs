//! The variable that a base names, and the loads and stores through pointers into it.

use rustc_hash::FxHashSet;
use spirv::{MemoryAccess, Op as S, StorageClass};

use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Constant, Op, RootId, RootKind, Type, Value};
use crate::reflection::Scalar;

/// How far back an index is searched for the mark that it is not uniform.
const MAX_SEARCHED: usize = 64;

/// A variable, or one descriptor of an array of them.
#[derive(Clone, Copy)]
pub struct Place {
    pub root: RootId,
    index: Option<Value>,
    /// The coordinate of a texel, or a device address.
    pub coordinate: Option<Value>,
    pub non_uniform: bool,
}

pub struct Places {
    has_marks: bool,
}

impl Places {
    pub fn of_function(b: &Builder) -> Self {
        Self { has_marks: b.f.has_had(|inst| matches!(inst.op, Op::NonUniform)) }
    }

    pub fn of(&self, b: &Builder, base: Value) -> Fallible<Place> {
        let texel = b.defined_by(base, Op::Texel);
        let handle = texel.map_or(base, |operands| operands[0]);
        let root = b.root_of(handle).ok_or_else(|| fault!("this handle is never given a resource"))?;
        let index = b.defined_by(handle, Op::Element).map(|operands| operands[1]);
        // Rust marks every index, since it has no way to say which may differ.
        let varies = |index| may_be_marked(b, index) && !(b.cx.is_rust && b.is_uniform(index));
        Ok(Place {
            root,
            index,
            coordinate: texel.map(|operands| operands[1]),
            non_uniform: self.has_marks && index.is_some_and(varies),
        })
    }
}

/// Whether an index may derive from one that is marked. Marking too many is safe.
fn may_be_marked(b: &Builder, index: Value) -> bool {
    let is_private = |class| matches!(class, StorageClass::Function | StorageClass::Private);
    let mut seen = FxHashSet::default();
    let mut stack = vec![index];
    while let Some(value) = stack.pop() {
        match b.f.op(value) {
            None => {}
            Some(Op::NonUniform | Op::Parameter | Op::Read(_)) => return true,
            _ if seen.len() > MAX_SEARCHED || b.cx.types.pointer_class(b.ty(value)).is_some_and(is_private) => {
                return true;
            }
            _ => stack.extend(b.f.operands(value).iter().filter(|&&operand| seen.insert(operand))),
        }
    }
    false
}

/// The root that holds a root's bytes, and the offset of the member that it is there.
pub fn storage_of(b: &Builder, root: RootId) -> (RootId, Option<u32>) {
    if let RootKind::Member { of, offset } = b.cx[root].kind { (of, Some(offset)) } else { (root, None) }
}

/// The type that a pointer to these lanes points to.
pub fn pointee(b: &mut Builder, scalar: Scalar, lanes: u32) -> Type {
    let ty = scalar.ty().times(lanes);
    if matches!(scalar, Scalar::Signed(_)) { b.cx.types.signed(ty) } else { ty }
}

impl Place {
    pub fn within(self, root: RootId) -> Self {
        Self { root, ..self }
    }

    /// The pointer to a `pointee` that these indices reach.
    pub fn pointer(self, b: &mut Builder, indices: &[Value], pointee: Type) -> Value {
        let ty = b.cx.typed_pointer(b.cx[self.root].class, pointee);
        let mut operands = vec![b.cx.constants.intern(ty, Constant::Variable(self.root))];
        operands.extend(self.index.iter().chain(indices));
        if operands.len() == 1 {
            return operands[0];
        }
        let pointer = b.spirv(S::AccessChain, ty, &operands);
        b.f[pointer].non_uniform = self.non_uniform;
        pointer
    }

    /// The two words of the device address that lies a signed number of bytes further on.
    pub fn device_address(self, b: &mut Builder, offset: Value) -> Value {
        let coordinate = self.coordinate.unwrap_or_else(|| b.zero(Type::I32.with_lanes(3)));
        let words = displace(b, coordinate, offset);
        b.gather(&words)
    }

    pub fn device_pointer(self, b: &mut Builder, offset: Value, pointee: Type) -> Value {
        let address = self.device_address(b, offset);
        let ty = b.cx.typed_pointer(StorageClass::PhysicalStorageBuffer, pointee);
        b.push(Op::Spirv(S::Bitcast), ty, &[address])
    }

    pub fn descriptor(self, b: &mut Builder) -> Value {
        let ty = b.cx[self.root].ty;
        let pointer = self.pointer(b, &[], ty);
        let loaded = self.load(b, pointer, ty, false);
        b.f[loaded].non_uniform = self.non_uniform;
        loaded
    }

    /// The literals that follow the pointer of a load or a store, and whether they make it volatile.
    pub fn memory_operands(self, b: &mut Builder, volatile: bool) -> (Vec<Value>, bool) {
        let root = &b.cx[self.root];
        let is_device = root.kind == RootKind::Device;
        let volatile =
            volatile || is_device && root.representation.as_ref().is_some_and(|representation| representation.volatile);
        let mut flags = MemoryAccess::NONE;
        flags.set(MemoryAccess::VOLATILE, volatile);
        flags.set(MemoryAccess::ALIGNED, is_device);
        let words = (!flags.is_empty()).then_some(flags.bits()).into_iter().chain(is_device.then_some(4));
        (words.map(|word| b.literal(word)).collect(), volatile)
    }

    /// Yields the value without a sign.
    pub fn load(self, b: &mut Builder, pointer: Value, ty: Type, volatile: bool) -> Value {
        let (literals, volatile) = self.memory_operands(b, volatile);
        let op = if volatile { Op::Raw(S::Load) } else { Op::Spirv(S::Load) };
        let loaded = b.push(op, ty, &[&[pointer], &literals[..]].concat());
        let root = &b.cx[self.root];
        let is_unwritten =
            root.data.is_none() || root.representation.as_ref().is_some_and(|representation| !representation.written);
        // Other invocations and other shaders write these, though this one may not.
        let is_common = root.is_shared() || root.is_payload() || root.class == StorageClass::Output;
        b.f[loaded].immutable = is_unwritten && !is_common;
        b.bitcast(loaded, b.cx.types.unsigned(ty))
    }

    /// Takes the value without a sign.
    pub fn store(self, b: &mut Builder, pointer: Value, ty: Type, value: Value, volatile: bool) -> Value {
        let (literals, _) = self.memory_operands(b, volatile);
        let value = b.bitcast(value, ty);
        b.spirv(S::Store, Type::VOID, &[&[pointer, value], &literals[..]].concat())
    }
}

/// The two words of the device address that lies a signed number of bytes after a coordinate.
pub fn displace(b: &mut Builder, coordinate: Value, offset: Value) -> [Value; 2] {
    let [low, high] = [0, 1].map(|lane| b.extract(coordinate, lane));
    let moved = b.add(low, offset);
    let wraps = b.ult(moved, low);
    let carry = b.zext(wraps, Type::I32);
    let sign = b.ashr(offset, 31);
    let step = b.add(sign, carry);
    [moved, b.add(high, step)]
}
