//! What the functions of one compilation share, and the functions themselves as they pass down the pipeline.

use spirv::{ExecutionMode, StorageClass};

use super::constants::Constants;
use super::{Cfg, Compound, Function, Root, RootId, RootKind, SymbolId, Type, Types};
use crate::diagnostic::{Fallible, Fault, Position, fault};
use crate::limits::MAX_OBJECT_BYTES;
use crate::reflection::{SpecConstant, Stage};
use crate::target::Platform;

pub struct Context {
    pub platform: Platform,
    pub types: Types,
    pub constants: Constants,
    pub roots: Vec<Root>,
    pub spec_constants: Vec<SpecConstant>,
    /// What each [`Op::Fail`](super::Op::Fail) reports.
    pub deferred: Vec<Fault>,
    /// Whether 64-bit integers stay whole. Otherwise they are pairs of words, and the device need not have them.
    pub native_i64: bool,
    /// Whether the function whose memory is being lowered also runs in helper invocations, whose atomics yield anything.
    pub has_helpers: bool,
    /// Whether any `alloca` lies in a loop.
    pub has_repeated_locals: bool,
    /// A call that names a SPIR-V instruction directly, whose operands only the validator checks.
    pub unchecked_call: Option<Position>,
}

/// A function of the output.
pub struct Unit {
    pub symbol: SymbolId,
    pub role: Role,
    pub result: Type,
    /// An import has an entry block with parameters, and nothing more.
    pub function: Function,
}

pub enum Role {
    Entry(EntryPoint),
    Export,
    Internal,
    Import,
}

pub struct EntryPoint {
    pub stage: Stage,
    pub workgroup_size: Option<[u32; 3]>,
    pub modes: Vec<(ExecutionMode, Vec<u32>)>,
}

impl Unit {
    pub fn entry_point(&self) -> Option<&EntryPoint> {
        if let Role::Entry(entry) = &self.role { Some(entry) } else { None }
    }

    /// The roots that a shader's function uses, once memory is lowered.
    pub fn variables(&self, cx: &Context) -> Vec<RootId> {
        self.function.mentions(&Cfg::of(&self.function).order, |value| cx.constants.variable(value))
    }
}

impl Default for Context {
    fn default() -> Self {
        Self {
            platform: Platform::choose(None, None),
            types: Types::default(),
            constants: Constants::default(),
            roots: Vec::new(),
            spec_constants: Vec::new(),
            deferred: Vec::new(),
            native_i64: true,
            has_helpers: false,
            has_repeated_locals: false,
            unchecked_call: None,
        }
    }
}

impl Context {
    /// The register that holds an integer, or `None` if it takes several words. Shaders compute narrow integers in
    /// 32 bits, which every device has.
    pub fn register(&self, bits: u32) -> Option<Type> {
        match bits {
            1 => Some(Type::BOOL),
            ..=16 if self.platform.has_every_integer => Some(Type::int(bits.next_power_of_two().max(8))),
            ..=32 => Some(Type::I32),
            33..=64 if self.native_i64 => Some(Type::I64),
            _ => None,
        }
    }

    /// Whether SPIR-V has vectors of this length.
    pub fn has_vectors_of(&self, lanes: u32) -> bool {
        matches!(lanes, 2..=4) || matches!(lanes, 8 | 16) && self.platform.has_long_vectors
    }

    /// The type of byte offsets.
    pub fn offset_type(&self) -> Type {
        if self.platform.has_physical_pointers() {
            Type::int(self.types.data_layout.pointer_bytes as u32 * 8)
        } else {
            Type::I32
        }
    }

    pub fn typed_pointer(&mut self, class: StorageClass, pointee: Type) -> Type {
        self.types.intern(Compound::TypedPointer { class, pointee })
    }

    /// Adds a variable of type `ty`, or a resource whose handle has that type.
    pub fn add_root(&mut self, kind: RootKind, class: StorageClass, ty: Type, at: Position) -> Fallible<RootId> {
        let contents = match kind {
            RootKind::Descriptor(_) => self.types.buffer(ty).map(|(contents, ..)| contents),
            _ => Some(ty),
        };
        contents.map(|contents| self.check_object(contents)).transpose().map_err(|fault| fault.at(at))?;
        self.roots.push(Root {
            name: String::new(),
            at,
            kind,
            class,
            ty,
            data: contents.map(|contents| self.types.data(contents)),
            align: self.types.align(ty),
            read_only: false,
            initial: None,
            decorations: Vec::new(),
            linkage: None,
            representation: None,
            wide_view: None,
        });
        Ok(RootId(self.roots.len() as u32 - 1))
    }

    /// The roots whose addresses stand in the initialiser of a shader's root.
    pub fn roots_within(&self, root: RootId) -> impl Iterator<Item = RootId> {
        self[root].initial.iter().flatten().filter_map(|piece| self.constants.root(piece.value))
    }

    /// Checks that the type, and the element of an array without a count within it, can lie in memory.
    pub fn check_object(&self, ty: Type) -> Fallible {
        if !self.types.is_sized(ty) {
            return Err(fault!("`{}` has no size", self.types.show(ty)));
        } else if self.types.size(ty) > MAX_OBJECT_BYTES {
            let fault = fault!("`{}` is larger than the limit of {} MiB", self.types.show(ty), MAX_OBJECT_BYTES >> 20);
            return Err(fault.help("keep large data in a buffer of smaller elements"));
        }
        let fields = self.types.fields(ty).unwrap_or_default();
        let mut extents: Vec<_> =
            (0..).zip(fields).map(|(i, &field)| (self.types.offset(ty, i), self.types.store_size(field))).collect();
        extents.sort_unstable();
        extents.push((self.types.size(ty), 0));
        if extents.windows(2).any(|pair| pair[0].0.saturating_add(pair[0].1) > pair[1].0) {
            return Err(fault!("the members of `{}` overlap, or end past its size", self.types.show(ty)));
        }
        match self.types.get(ty) {
            Some(Compound::Array { element, .. }) => self.check_object(*element),
            _ => fields.iter().try_for_each(|&field| self.check_object(field)),
        }
    }
}

impl std::ops::Index<RootId> for Context {
    type Output = Root;

    fn index(&self, root: RootId) -> &Root {
        &self.roots[root.index()]
    }
}

impl std::ops::IndexMut<RootId> for Context {
    fn index_mut(&mut self, root: RootId) -> &mut Root {
        &mut self.roots[root.index()]
    }
}
