//! Gives each `alloca` and each `byval` parameter a root.

use rustc_hash::FxHashSet;
use spirv::StorageClass;

use crate::diagnostic::{Fallible, fault};
use crate::ir::{BlockId, Builder, Compound, Constant, Function, Op, Parameter, RootKind, Type, Value};

/// How many blocks the search for a cycle visits before it assumes one.
const MAX_SEARCHED: usize = 256;

pub struct Local {
    pub ty: Type,
    pub align: u64,
    /// The type that the program gives its address.
    pub pointer: Type,
    pub repeated: bool,
}

impl Local {
    /// The address of `count` such objects.
    pub fn allocate(self, b: &mut Builder, count: Value) -> Fallible<Value> {
        let ty = match b.number(count) {
            Some(1) => self.ty,
            Some(count) => b.cx.types.intern(Compound::Array { element: self.ty, count }),
            None => {
                let fault = fault!("the size of an `alloca` must be a constant");
                return Err(fault.help("allocate the most that it can need"));
            }
        };
        b.cx.types.lay_out_new(ty)?;
        let root = b.cx.add_root(RootKind::Local { repeated: self.repeated }, StorageClass::Function, ty, b.at)?;
        b.cx[root].align = b.cx[root].align.max(self.align);
        b.cx.has_repeated_locals |= self.repeated;
        let address = b.cx.constants.intern(Type::PTR, Constant::Root(root));
        Ok(if self.pointer == Type::PTR { address } else { b.push(Op::SpaceCast, self.pointer, &[address]) })
    }
}

/// Whether a block may lie on a cycle.
pub fn may_repeat(f: &Function, block: BlockId) -> bool {
    let mut seen = FxHashSet::default();
    let mut stack = vec![block];
    while let Some(next) = stack.pop().filter(|_| block != BlockId::ENTRY) {
        stack.extend(f[next].exit.edges.iter().map(|edge| edge.target).filter(|&target| seen.insert(target)));
        if seen.contains(&block) || seen.len() > MAX_SEARCHED {
            return true;
        }
    }
    false
}

/// What a callee sees of its arguments: a `byval` parameter points to a copy.
pub fn receive(b: &mut Builder, parameters: &[Parameter], arguments: &[Value]) -> Fallible<Vec<Value>> {
    let receive_one = |(parameter, &argument): (&Parameter, &Value)| {
        let Some(ty) = parameter.attributes.byval else { return Ok(argument) };
        let pointer = b.ty(argument);
        if pointer != Type::pointer(pointer.address_space()) {
            return Err(fault!("only a pointer can be passed `byval`"));
        }
        let one = b.word(1);
        let copy =
            Local { ty, align: parameter.attributes.align.unwrap_or(1), pointer, repeated: false }.allocate(b, one)?;
        let length = b.int(b.cx.offset_type(), b.cx.types.size(ty));
        b.push(Op::Copy { overlapping: false, volatile: false, align_log2: 0 }, Type::VOID, &[copy, argument, length]);
        Ok(copy)
    };
    parameters.iter().zip(arguments).map(receive_one).collect()
}
