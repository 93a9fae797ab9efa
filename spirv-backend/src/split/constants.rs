//! The parts of constants, the addresses of globals among them.

use rustc_hash::FxHashMap;
use spirv::{Op as S, StorageClass};

use super::parts::{Part, Split, is_legal, parts_of, undefined};
use super::{composites, copies, native_i64, operations, pointers};
use crate::diagnostic::{Fallible, fault};
use crate::dialect::{Declarations, Object};
use crate::ir::{Builder, Constant, Definition, Module, Op, RootId, RootKind, SymbolId, Type, Value, mask};

pub struct Constants<'m> {
    module: &'m Module,
    declarations: &'m Declarations,
    /// The copy that the function at hand has of each constant that it reaches through a private pointer.
    copies: FxHashMap<RootId, RootId>,
    /// The roots whose initialisers are still to be read. A queue keeps a long chain of globals off the stack.
    pub uninitialised: Vec<(RootId, Value)>,
}

impl<'m> Constants<'m> {
    pub fn new(module: &'m Module, declarations: &'m Declarations) -> Self {
        Self { module, declarations, copies: FxHashMap::default(), uninitialised: Vec::new() }
    }

    pub fn start_function(&mut self) {
        self.copies.clear();
    }

    pub fn parts(&mut self, b: &mut Builder, value: Value) -> Fallible<Vec<Value>> {
        let ty = b.ty(value);
        let from_words = |b: &mut Builder, word: &dyn Fn(u32) -> u64| {
            let parts = parts_of(b.cx, ty)?;
            let part = |part: &Part| b.int(part.ty, word(part.start % ty.bits().max(1) / 32) & mask(part.width));
            Ok(parts.iter().map(part).collect())
        };
        match b.cx.constants.get(value).cloned().unwrap_or(Constant::Undef) {
            Constant::Symbol(symbol) => self.address_of(b, symbol),
            Constant::Expression(Op::Spirv(S::ConstantSampler), _) => Ok(vec![value]),
            Constant::Expression(op, operands) => {
                parts_of(b.cx, ty)?;
                let split = |&operand: &Value| Ok(Split { ty: b.ty(operand), parts: self.parts(b, operand)? });
                let xs = operands.iter().map(split).collect::<Fallible<Vec<_>>>()?;
                operations::operation(b, op, ty, &xs)
            }
            Constant::Aggregate(members) => {
                let members = members.iter().map(|&member| self.parts(b, member)).collect::<Fallible<Vec<_>>>()?;
                Ok(composites::join(b, ty, members.concat()))
            }
            Constant::Root(root) if ty.is_pointer() => Ok(pointers::to_start_of(b, root)),
            Constant::Root(root) => Ok(vec![b.base(root)]),
            _ if is_legal(b.cx, ty) => Ok(vec![value]),
            Constant::Bits(bits) => from_words(b, &|index| bits.checked_shr(32 * index).unwrap_or(0)),
            Constant::Wide(words) => from_words(b, &|index| words.get(index as usize).map_or(0, |&word| word.into())),
            Constant::Bytes(bytes) => {
                let register = parts_of(b.cx, ty)?.first().map_or(Type::I32, |part| part.ty);
                Ok(bytes.iter().map(|&byte| b.int(register, byte.into())).collect())
            }
            Constant::Specialised(_) if ty == Type::I64 => {
                Ok(native_i64::stand_in(b, Op::Parameter, &parts_of(b.cx, ty)?))
            }
            Constant::Specialised(_) => Ok(vec![b.zext(value, Type::I32)]),
            _ => parts_of(b.cx, ty).map(|_| undefined(b, ty)),
        }
    }

    fn address_of(&mut self, b: &mut Builder, id: SymbolId) -> Fallible<Vec<Value>> {
        let symbol = &self.module[id];
        if let Definition::Alias(target) = symbol.definition {
            return self.parts(b, target);
        }
        let root = match self.declarations.objects.get(&id).cloned().transpose()? {
            Some(Object::Root(root)) => self.initialised(b, root),
            Some(Object::BuiltIn { builtin, declared }) => copies::of_builtin(b, builtin, declared)?,
            Some(Object::Booleans { input, declared }) => copies::of_booleans(b, input, declared)?,
            Some(Object::Constants { values, bytes, declared }) => {
                let split = |&value: &Value| Ok(Split { ty: b.ty(value), parts: self.parts(b, value)? });
                let values = values.iter().map(split).collect::<Fallible<Vec<_>>>()?;
                copies::of_values(b, &values, bytes, declared)?
            }
            Some(Object::Copied(constant)) => match self.copies.get(&constant) {
                Some(&copy) => copy,
                None => {
                    self.initialised(b, constant);
                    let copy = copies::of_constant(b, constant)?;
                    *self.copies.entry(constant).or_insert(copy)
                }
            },
            None if matches!(symbol.definition, Definition::Missing) => {
                return Err(fault!("{} is never defined", symbol.label()));
            }
            // Nothing can call through it, but OpenCL C's blocks store it. A number keeps it distinct, and not null.
            None if b.cx.platform.has_physical_pointers() => {
                let number = b.int(b.cx.offset_type(), id.index() as u64 + 1);
                return Ok(vec![b.spirv(S::ConvertUToPtr, Type::PTR, &[number])]);
            }
            None if b.cx.platform.linkage => {
                return Err(fault!(
                    "a library cannot have pointers to functions, such as this one to {}",
                    symbol.label()
                ));
            }
            None => self.function_root(b, id)?,
        };
        Ok(pointers::to_start_of(b, root))
    }

    fn initialised(&mut self, b: &mut Builder, root: RootId) -> RootId {
        self.uninitialised.extend(b.cx[root].initialiser.take().map(|value| (root, value)));
        root
    }

    fn function_root(&mut self, b: &mut Builder, id: SymbolId) -> Fallible<RootId> {
        if let Some(&known) = b.cx.function_roots.get(&id) {
            return Ok(known);
        }
        let root =
            b.cx.add_root(RootKind::Function(id), StorageClass::CodeSectionINTEL, Type::I32, self.module[id].at)?;
        b.cx[root].data = None;
        b.cx.function_roots.insert(id, root);
        Ok(root)
    }
}
