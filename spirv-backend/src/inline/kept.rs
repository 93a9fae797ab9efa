//! Calls a function that [`outline`](super::outline) has made, in place of the callee that it came from.

use spirv::StorageClass;

use crate::ir::{Access, Action, Builder, Op, Pointer, RootId, SymbolId, Type, Value};
use crate::split::unpack;

pub struct Kept {
    pub symbol: SymbolId,
    /// Its instructions once a driver has inlined all calls, up to the limit.
    pub whole_size: usize,
    /// Where the parts of each pointer start among the callee's arguments.
    pub pointers: Vec<usize>,
    /// The parts of the callee's result, and then the outputs.
    pub result: Type,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Word>,
    /// All that the callee touches behind its pointers.
    pub words: Vec<Word>,
}

pub enum Input {
    /// The callee's argument at this position.
    Argument(usize),
    Word(Word),
}

/// A word behind one of the callee's pointers.
#[derive(Clone, Copy)]
pub struct Word {
    /// Where the pointer's parts start among the arguments.
    pub pointer: usize,
    pub offset: u32,
    pub ty: Type,
    pub is_written: bool,
}

impl Word {
    pub fn load(self, b: &mut Builder, start: Pointer) -> Value {
        let offset = b.offset_by(start.offset, self.offset.into());
        b.push(Op::Access(Access::new(Action::Load, 4).part(0, 4)), self.ty, &[start.base, offset])
    }

    pub fn store(self, b: &mut Builder, start: Pointer, value: Value) {
        let offset = b.offset_by(start.offset, self.offset.into());
        b.push(Op::Access(Access::new(Action::Store, 4).part(0, 4)), Type::VOID, &[start.base, offset, value]);
    }

    fn start(self, arguments: &[Value]) -> Pointer {
        Pointer { offset: arguments[self.pointer], base: arguments[self.pointer + 1] }
    }

    /// Its root and its offset there, if it can be accessed at any time and no other invocation can tell.
    fn place(self, b: &Builder, arguments: &[Value]) -> Option<(RootId, u64)> {
        let start = self.start(arguments);
        let root = b.cx.constants.root(start.base)?;
        let offset = b.number(start.offset)? + u64::from(self.offset);
        let is_private = matches!(b.cx[root].class, StorageClass::Function | StorageClass::Private);
        let is_inside = offset.is_multiple_of(4) && offset + 4 <= b.cx[root].size().into();
        (is_private && is_inside && !(self.is_written && b.cx[root].read_only)).then_some((root, offset))
    }
}

impl Kept {
    pub fn takes_pointer_at(&self, position: usize) -> bool {
        self.pointers.iter().any(|&start| (start..start + 2).contains(&position))
    }

    /// Such a call is copied, so that it folds to the constant that a binding or a sampling offset needs.
    pub fn has_only_constants(&self, arguments: &[Value]) -> bool {
        self.inputs.iter().all(|input| matches!(*input, Input::Argument(position) if arguments[position].is_constant()))
    }

    /// Whether the words can be read before the call and written after it: none that is written has a second name.
    pub fn fits(&self, b: &Builder, arguments: &[Value]) -> bool {
        let place = |word: &Word| Some((word.place(b, arguments)?, word.is_written));
        let Some(mut places) = self.words.iter().map(place).collect::<Option<Vec<_>>>() else { return false };
        places.sort_unstable();
        places.windows(2).all(|pair| pair[0].0 != pair[1].0 || !pair[1].1)
    }

    /// Yields the callee's result, which has the type `ty`. The arguments must fit.
    pub fn call(&self, b: &mut Builder, arguments: &[Value], ty: Type) -> Value {
        let pass = |input: &Input| match *input {
            Input::Argument(position) => arguments[position],
            Input::Word(word) => word.load(b, word.start(arguments)),
        };
        let inputs: Vec<_> = self.inputs.iter().map(pass).collect();
        let result = b.push(Op::Apply(self.symbol), self.result, &inputs);
        let results = unpack(b, result);
        let (parts, outputs) = results.split_at(results.len() - self.outputs.len());
        for (word, &output) in self.outputs.iter().zip(outputs) {
            word.store(b, word.start(arguments), output);
        }
        if parts.is_empty() { b.undef(ty) } else { b.construct(ty, parts) }
    }
}
