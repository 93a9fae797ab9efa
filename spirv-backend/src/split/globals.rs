//! Makes a root of each global that the code refers to, with its decorations and its initialiser.

use spirv::{BuiltIn, Decoration as D, Op as S, StorageClass};

use super::parts::Split;
use super::{Splitter, access, pointers};
use crate::diagnostic::{Fallible, fault};
use crate::intrinsics::{builtin_by_name, builtin_type};
use crate::ir::{
    Access, Action, Builder, Constant, Context, Decoration, Definition, Function, Global, Linkage, Module, Op, Piece,
    RootId, RootKind, Symbol, SymbolId, Type, Value, space,
};
use crate::reflection::DataType;

/// The decorations that `!spirv.Decorations` may give, with how many literals each takes.
const DECORATIONS: [(D, usize); 17] = [
    (D::BuiltIn, 1),
    (D::Location, 1),
    (D::Component, 1),
    (D::Index, 1),
    (D::Flat, 0),
    (D::NoPerspective, 0),
    (D::Centroid, 0),
    (D::Sample, 0),
    (D::Invariant, 0),
    (D::RelaxedPrecision, 0),
    (D::Restrict, 0),
    (D::Aliased, 0),
    (D::Volatile, 0),
    (D::Coherent, 0),
    (D::Constant, 0),
    (D::Alignment, 1),
    (D::NonWritable, 0),
];

pub struct Globals {
    roots: Vec<Option<RootId>>,
    /// The constant buffer whose handle each global holds.
    buffers: Vec<Option<RootId>>,
    /// The roots whose initialisers are still to be read. A queue keeps a long chain of globals off the stack.
    uninitialised: Vec<(RootId, Value)>,
}

impl Globals {
    /// Starts with the constant buffers of `!hlsl.cbs`, whose members are globals of their own.
    pub fn new(module: &Module, cx: &mut Context) -> Fallible<Self> {
        let none = vec![None; module.symbols.len()];
        let mut globals = Self { roots: none.clone(), buffers: none, uninitialised: Vec::new() };
        for items in module.named("hlsl.cbs") {
            let symbols: Vec<_> = items.iter().map(|item| module.symbol_of(cx, item.constant()?)).collect();
            if let [Some(handle), members @ ..] = &symbols[..] {
                globals
                    .add_constant_buffer(module, cx, *handle, members)
                    .map_err(|fault| fault.at(module[*handle].at))?;
            }
        }
        Ok(globals)
    }

    fn add_constant_buffer(
        &mut self,
        module: &Module,
        cx: &mut Context,
        handle: SymbolId,
        members: &[Option<SymbolId>],
    ) -> Fallible {
        let malformed =
            || fault!("`!hlsl.cbs` lists the handle of a buffer, and then a global for each of its members");
        let Definition::Global(Global { ty, .. }) = module[handle].definition else { return Err(malformed()) };
        let (layout, class, _) = cx.types.buffer(ty).ok_or_else(malformed)?;
        let buffer = cx.add_root(RootKind::Descriptor(None), class, ty, module[handle].at)?;
        let fields = (0..).zip(cx.types.fields(layout).ok_or_else(malformed)?.to_vec());
        let fields: Vec<_> = fields.filter(|&(_, field)| !cx.types.is_padding(field)).collect();
        for (slot, member) in members.iter().enumerate().filter_map(|(slot, member)| Some((slot, (*member)?))) {
            let &(index, field) = fields.get(slot).ok_or_else(malformed)?;
            let (offset, symbol) = (cx.types.offset(layout, index) as u32, &module[member]);
            let root = cx.add_root(RootKind::Member { of: buffer, offset }, class, field, symbol.at)?;
            (cx[root].name, self.roots[member.index()]) = (readable(&symbol.name), Some(root));
            if let Some(DataType::Struct { members, .. }) = &mut cx[buffer].data
                && let Some(named) = members.iter_mut().find(|member| member.offset == offset)
            {
                named.name = Some(readable(&symbol.name));
            }
        }
        self.buffers[handle.index()] = Some(buffer);
        Ok(())
    }
}

/// The last component of a mangled name such as `_ZL5table` or `_ZN2ns5tableE`. Other names stay as they are.
fn readable(name: &str) -> String {
    let (mut rest, mut last) = (name.strip_prefix("_Z").unwrap_or_default().trim_start_matches(['L', 'N']), name);
    while let Some(digits) = rest.find(|c: char| !c.is_ascii_digit())
        && let Some((component, after)) = rest[..digits].parse().ok().and_then(|n| rest[digits..].split_at_checked(n))
    {
        (last, rest) = (component, after.trim_start_matches('L'));
    }
    if matches!(rest, "" | "E") { last } else { name }.into()
}

fn decorations(module: &Module, cx: &Context, symbol: &Symbol) -> Fallible<Vec<Decoration>> {
    let mut found = Vec::new();
    for item in module.items(symbol.attachment("spirv.Decorations")) {
        let numbers: Vec<_> = module.items(item).iter().map_while(|item| item.number(cx)).collect();
        match (numbers.first().and_then(|&kind| D::from_u32(kind)), numbers.get(1..)) {
            (Some(D::UserSemantic | D::UserTypeGOOGLE | D::LinkageAttributes), _) => {}
            (Some(kind), Some(operands)) if DECORATIONS.contains(&(kind, operands.len())) => {
                found.push(Decoration { kind, operands: operands.to_vec() });
            }
            _ => return Err(fault!("the decoration {numbers:?} of `@{}` is not supported", symbol.name)),
        }
    }
    Ok(found)
}

/// Whether a global is exported or imported. A shader library keeps its handles and its constants to itself.
fn is_linked(cx: &Context, symbol: &Symbol, global: &Global) -> bool {
    let is_shared = match space::storage_class(global.space) {
        class if cx.platform.is_opencl() => class != Some(StorageClass::Workgroup),
        Some(StorageClass::Function | StorageClass::Private) => {
            !(symbol.hidden || cx.types.holds_handles(global.ty) || global.constant && global.initializer.is_some())
        }
        _ => false,
    };
    cx.platform.linkage && symbol.external && is_shared
}

/// Vulkan passes no booleans between stages. Clang writes them as words, and yet reads them as `i1`.
fn is_boolean_input(global: &Global) -> bool {
    global.space == space::INPUT && global.ty.is_bool() && global.initializer.is_none()
}

fn class_of(cx: &Context, symbol: &Symbol, global: &Global) -> Fallible<StorageClass> {
    use StorageClass as C;
    let class = match (space::storage_class(global.space), cx.platform.is_opencl()) {
        (Some(class @ (C::CrossWorkgroup | C::UniformConstant | C::Workgroup)), true) => return Ok(class),
        (Some(class @ (C::Workgroup | C::Input | C::Output | C::PushConstant)), false) => return Ok(class),
        (Some(C::Function | C::Private), false) => Some(C::Private),
        (_, kernel) => Some(C::Private).filter(|_| !kernel && global.constant && global.initializer.is_some()),
    };
    match class {
        Some(class) if is_linked(cx, symbol, global) => Ok(class),
        Some(_) if global.initializer.is_none() && !symbol.hidden => Err(fault!("`@{}` is never defined", symbol.name)
            .help("give it an initialiser, here or in a file that spirv.toml lists under `link`")),
        Some(class) => Ok(class),
        None => Err(fault!("`@{}` cannot be in address space {}", symbol.name, global.space).help(
            if cx.platform.is_opencl() {
                "a kernel's globals are in space 1 (global), 2 (constant) or 3 (local)"
            } else {
                "reach a buffer through a handle, or list a constant buffer's members in `!hlsl.cbs`"
            },
        )),
    }
}

impl Splitter<'_> {
    pub(super) fn address_of(&mut self, b: &mut Builder, id: SymbolId) -> Fallible<Vec<Value>> {
        let symbol = &self.module[id];
        if let Some(root) = self.globals.roots[id.index()] {
            return match &symbol.definition {
                Definition::Global(global) if is_boolean_input(global) => self.boolean_copy(b, root, global.ty),
                _ => Ok(pointers::to_start_of(b, root)),
            };
        }
        let global = match &symbol.definition {
            Definition::Global(global) => global,
            Definition::Alias(target) => return self.constant(b, *target),
            // Nothing can call through it, but OpenCL C's blocks store it. A number keeps it distinct, and not null.
            _ if b.cx.platform.has_physical_pointers() && symbol.procedure().is_some() => {
                let number = b.int(b.cx.offset_type(), id.index() as u64 + 1);
                return Ok(vec![b.spirv(S::ConvertUToPtr, Type::PTR, &[number])]);
            }
            _ => return Err(fault!("SPIR-V has no pointers to functions, such as this one to `@{}`", symbol.name)),
        };
        let decorations = decorations(self.module, b.cx, symbol)?;
        let decorated = decorations.iter().find(|own| own.kind == D::BuiltIn && global.space != space::OUTPUT);
        let builtin = decorated.and_then(|own| BuiltIn::from_u32(own.operands[0])).or(builtin_by_name(&symbol.name));
        if let Some((builtin, ty)) = builtin.and_then(|builtin| Some((builtin, builtin_type(b.cx, builtin)?))) {
            return builtin_copy(b, builtin, ty, global.ty);
        }
        let class = class_of(b.cx, symbol, global)?;
        let ty = if is_boolean_input(global) { global.ty.of(Type::I32) } else { global.ty };
        let root = b.cx.add_root(RootKind::Global, class, ty, symbol.at)?;
        let linked = is_linked(b.cx, symbol, global);
        let own = &mut b.cx[root];
        (own.name, own.decorations, own.read_only) = (readable(&symbol.name), decorations, global.constant);
        own.align = own.align.max(global.align.unwrap_or(1));
        own.linkage = linked.then(|| Linkage { name: symbol.name.clone(), import: global.initializer.is_none() });
        self.globals.uninitialised.extend(global.initializer.map(|value| (root, value)));
        self.globals.roots[id.index()] = Some(root);
        self.address_of(b, id)
    }

    /// A local that holds an input of words as the booleans that the program declares.
    fn boolean_copy(&mut self, b: &mut Builder, input: RootId, declared: Type) -> Fallible<Vec<Value>> {
        let (ty, pointer) =
            (b.cx[input].ty, Split { ty: Type::pointer(space::INPUT), parts: pointers::to_start_of(b, input) });
        let (words, zero) = (access::access(b, Access::new(Action::Load, 4), ty, &[pointer])?, b.zero(ty));
        let operands = [Split { ty, parts: words }, self.get(b, zero)?];
        let parts = super::composites::operation(b, Op::Spirv(S::INotEqual), declared, &operands)?;
        local_holding(b, Split { ty: declared, parts })
    }

    /// A store to a constant buffer's handle global is what binds its members.
    pub(super) fn name_constant_buffer(&self, b: &mut Builder, pointer: Value, stored: Option<&Split>) {
        let buffer = self.module.symbol_of(b.cx, pointer).and_then(|symbol| self.globals.buffers[symbol.index()]);
        if let Some((buffer, handle)) = buffer.zip(stored).filter(|(buffer, handle)| b.cx[*buffer].ty == handle.ty) {
            b.push(Op::NameBuffer(buffer), Type::VOID, &handle.parts);
        }
    }

    pub(super) fn initialise_globals(&mut self, cx: &mut Context) -> Fallible {
        let mut scratch = Function::default();
        while let Some((root, value)) = self.globals.uninitialised.pop() {
            let (b, mut pieces) = (&mut Builder::new(cx, &mut scratch), Vec::new());
            if !b.cx.constants.is_undef(value) {
                self.pieces(b, value, 0, &mut pieces).map_err(|fault| fault.at(b.cx[root].at))?;
                pieces.sort_by_key(|piece| piece.offset);
                b.cx[root].initial = Some(pieces);
            }
        }
        Ok(())
    }

    fn pieces(&mut self, b: &mut Builder, value: Value, offset: u32, pieces: &mut Vec<Piece>) -> Fallible {
        let ty = b.ty(value);
        match b.cx.constants.get(value).cloned() {
            Some(Constant::Bits(0) | Constant::Undef) => {}
            Some(Constant::Aggregate(members)) if !ty.is_vector() => {
                for (index, member) in (0..).zip(members) {
                    self.pieces(b, member, offset + b.cx.types.offset(ty, index) as u32, pieces)?;
                }
            }
            Some(Constant::Bytes(bytes)) => {
                for (offset, byte) in (offset..).zip(bytes).filter(|&(_, byte)| byte != 0) {
                    pieces.push(Piece { offset, bytes: 1, value: b.word(byte.into()) });
                }
            }
            _ => {
                let (parts, leaves) = (self.constant(b, value)?, access::leaves(b, ty)?);
                for leaf in &leaves {
                    for (piece, value) in leaf.pieces.iter().zip(leaf.to_pieces(b, &parts)) {
                        for (lane, value) in (0..).zip(b.lanes(value)) {
                            let (offset, bytes) = (offset + (piece.start + lane * piece.width) / 8, piece.width / 8);
                            pieces.push(Piece { offset, bytes, value: as_constant(b, value)? });
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

/// What folding left of an initialiser. Only a kernel's addresses can be worked out later.
fn as_constant(b: &mut Builder, value: Value) -> Fallible<Value> {
    let op = match b.f.op(value) {
        None => return Ok(value),
        Some(op @ (Op::Advance | Op::Spirv(S::PtrCastToGeneric | S::GenericCastToPtr | S::ConvertUToPtr))) => op,
        Some(op @ Op::Spirv(S::ConvertPtrToU | S::IAdd | S::ISub | S::UConvert))
            if b.cx.platform.has_physical_pointers() =>
        {
            op
        }
        _ => return Err(fault!("SPIR-V cannot compute this initialiser").help("store the value when the code starts")),
    };
    let operands = b.f.operands(value).to_vec().into_iter().map(|x| as_constant(b, x)).collect::<Fallible<_>>()?;
    Ok(b.cx.constants.intern(b.ty(value), Constant::Expression(op, operands)))
}

/// A local that holds a built-in input as the program declares it. Promotion then picks out what is read.
fn builtin_copy(b: &mut Builder, builtin: BuiltIn, ty: Type, declared: Type) -> Fallible<Vec<Value>> {
    if ty.kind != declared.kind || declared.count() > ty.count() || ty.is_float() && ty.bits() != declared.bits() {
        return Err(fault!(
            "the built-in {builtin:?} is `{}`, not `{}`",
            b.cx.types.show(ty),
            b.cx.types.show(declared)
        ));
    }
    let whole = b.push(Op::BuiltIn(builtin), ty, &[]);
    let mut value = Split { ty: declared.of(ty), parts: vec![b.resize(whole, Type::I32.times(declared.count()))] };
    if ty.is_int() {
        value.parts = super::composites::operation(b, Op::Spirv(S::UConvert), declared, std::slice::from_ref(&value))?;
    }
    local_holding(b, Split { ty: declared, ..value })
}

fn local_holding(b: &mut Builder, value: Split) -> Fallible<Vec<Value>> {
    let root = b.cx.add_root(RootKind::Local { repeated: false }, StorageClass::Function, value.ty, b.at)?;
    let pointer = Split { ty: Type::PTR, parts: pointers::to_start_of(b, root) };
    access::access(b, Access::new(Action::Store, b.cx[root].align), Type::VOID, &[pointer.clone(), value])?;
    Ok(pointer.parts)
}
