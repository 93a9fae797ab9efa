//! Types. Scalars and vectors describe themselves; the rest are interned in [`Types`].

use rustc_hash::FxHashMap;
use spirv::StorageClass;

use super::RootId;
use super::layout::{DataLayout, Layout};
use crate::diagnostic::{Fallible, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Void,
    Int,
    Float,
    Pointer,
    Token,
    Label,
    Metadata,
    Compound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub kind: Kind,
    /// Zero unless this is a vector. LLVM's `<1 x T>` has one.
    pub lanes: u16,
    /// A number's width, a pointer's address space, or a compound's index.
    detail: u32,
}

impl Type {
    pub const VOID: Self = Self::plain(Kind::Void);
    pub const TOKEN: Self = Self::plain(Kind::Token);
    pub const PTR: Self = Self::pointer(super::space::FUNCTION);
    pub const BOOL: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F16: Self = Self::float(16);
    pub const F32: Self = Self::float(32);
    pub const F64: Self = Self::float(64);

    pub const fn plain(kind: Kind) -> Self {
        Self { kind, lanes: 0, detail: 0 }
    }

    pub const fn int(bits: u32) -> Self {
        Self { kind: Kind::Int, lanes: 0, detail: bits }
    }

    pub const fn float(bits: u32) -> Self {
        Self { kind: Kind::Float, lanes: 0, detail: bits }
    }

    pub const fn pointer(space: u32) -> Self {
        Self { kind: Kind::Pointer, lanes: 0, detail: space }
    }

    /// The same element in `lanes` lanes, where zero means a scalar.
    pub const fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes: lanes as u16, ..self }
    }

    /// The same element `count` times, where once means a scalar.
    pub const fn times(self, count: u32) -> Self {
        self.with_lanes(if count > 1 { count } else { 0 })
    }

    /// The same lanes, of another element.
    pub const fn of(self, element: Self) -> Self {
        Self { lanes: self.lanes, ..element }
    }

    pub const fn element(self) -> Self {
        self.with_lanes(0)
    }

    /// How many elements a value has.
    pub const fn count(self) -> u32 {
        if self.lanes == 0 { 1 } else { self.lanes as u32 }
    }

    /// The width of one element, or zero if that is not a number.
    pub const fn bits(self) -> u32 {
        if self.is_number() { self.detail } else { 0 }
    }

    pub const fn address_space(self) -> u32 {
        self.detail
    }

    pub const fn is_vector(self) -> bool {
        self.lanes != 0
    }

    pub const fn is_int(self) -> bool {
        matches!(self.kind, Kind::Int)
    }

    pub const fn is_bool(self) -> bool {
        self.is_int() && self.detail == 1
    }

    pub const fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float)
    }

    pub const fn is_number(self) -> bool {
        matches!(self.kind, Kind::Int | Kind::Float)
    }

    pub const fn is_pointer(self) -> bool {
        matches!(self.kind, Kind::Pointer)
    }

    pub const fn is_void(self) -> bool {
        matches!(self.kind, Kind::Void)
    }

    pub fn compound_index(self) -> Option<usize> {
        matches!(self.kind, Kind::Compound).then_some(self.detail as usize)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Compound {
    Array {
        element: Type,
        count: u64,
    },
    Struct {
        name: Option<String>,
        fields: Vec<Type>,
        packed: bool,
    },
    /// A named struct without a body.
    Opaque(String),
    /// `target("name", types..., numbers...)`.
    Target {
        name: String,
        types: Vec<Type>,
        numbers: Vec<u32>,
    },
    Function {
        result: Type,
        parameters: Vec<Type>,
        variadic: bool,
    },
    /// A type of LLVM's that SPIR-V has nothing for, such as `fp128`.
    Exotic {
        name: &'static str,
        bytes: u64,
    },
    /// The pointers of SPIR-V, which appear once memory is lowered.
    TypedPointer {
        class: StorageClass,
        pointee: Type,
    },
    SampledImage(Type),
    /// The struct that a buffer is, as a whole.
    Block(RootId),
    /// A matrix or an array of vectors that the device hands over whole.
    Columns {
        column: Type,
        count: u32,
        is_matrix: bool,
    },
    /// The `shape` is its rows, its columns and its use.
    CooperativeMatrix {
        element: Type,
        is_signed: bool,
        shape: [u32; 3],
    },
    /// Integers with a sign, for where the device looks at that.
    Signed(Type),
}

impl Compound {
    /// From an object's space to the world's, or back.
    pub const TRANSFORM: Self = Self::Columns { column: Type::F32.with_lanes(3), count: 4, is_matrix: true };
}

#[derive(Default)]
pub struct Types {
    pub(super) compounds: Vec<Compound>,
    pub(super) layouts: Vec<Option<Layout>>,
    /// Where each is defined, or else first written. The compiler's own have no place.
    pub(super) positions: Vec<Option<Position>>,
    pub data_layout: DataLayout,
    interned: FxHashMap<Compound, Type>,
}

impl Types {
    pub fn intern(&mut self, compound: Compound) -> Type {
        if let Some(&known) = self.interned.get(&compound) {
            return known;
        }
        let ty = self.declare(compound.clone());
        self.interned.insert(compound, ty);
        ty
    }

    /// Interns a type that is made after the layouts of the rest were worked out.
    pub fn intern_sized(&mut self, compound: Compound) -> Fallible<Type> {
        let ty = self.intern(compound);
        self.lay_out_new(ty).map(|()| ty)
    }

    /// A target type that has no parameters, such as `Sampler`.
    pub fn opaque(&mut self, name: &str) -> Fallible<Type> {
        self.intern_sized(Compound::Target { name: format!("spirv.{name}"), types: Vec::new(), numbers: Vec::new() })
    }

    pub fn signed(&mut self, integers: Type) -> Type {
        self.intern(Compound::Signed(integers))
    }

    /// The same type without a sign.
    pub fn unsigned(&self, ty: Type) -> Type {
        if let Some(&Compound::Signed(integers)) = self.get(ty) { integers } else { ty }
    }

    /// Adds a type that is equal to no other, as named structs are.
    pub fn declare(&mut self, compound: Compound) -> Type {
        self.compounds.push(compound);
        self.layouts.push(None);
        self.positions.push(None);
        Type { kind: Kind::Compound, lanes: 0, detail: self.compounds.len() as u32 - 1 }
    }

    /// Gives a declared struct its body.
    pub fn define(&mut self, declared: Type, body: Compound, at: Position) {
        self.compounds[declared.detail as usize] = body;
        self.positions[declared.detail as usize] = Some(at);
    }

    /// Notes a place where a type is written, for the errors that only its layout will show.
    pub fn mention(&mut self, ty: Type, at: Position) {
        if let Some(index) = ty.compound_index() {
            self.positions[index].get_or_insert(at);
        }
    }

    pub fn record(&mut self, fields: Vec<Type>) -> Type {
        self.intern(Compound::Struct { name: None, fields, packed: false })
    }

    pub fn get(&self, ty: Type) -> Option<&Compound> {
        ty.compound_index().map(|index| &self.compounds[index])
    }

    /// The name, less `spirv.`, and the parameters of a target type.
    pub fn target(&self, ty: Type) -> Option<(&str, &[Type], &[u32])> {
        match self.get(ty)? {
            Compound::Target { name, types, numbers } => Some((name.strip_prefix("spirv.")?, types, numbers)),
            _ => None,
        }
    }

    pub fn is_target(&self, ty: Type, name: &str) -> bool {
        self.target(ty).is_some_and(|(its_name, ..)| its_name == name)
    }

    pub fn is_cooperative(&self, ty: Type) -> bool {
        matches!(self.get(ty), Some(Compound::CooperativeMatrix { .. }))
    }

    /// The members of a struct, also of one that `spirv.Layout` wraps.
    pub fn fields(&self, ty: Type) -> Option<&[Type]> {
        let inner = match self.target(ty) {
            Some(("Layout", &[inner], _)) => inner,
            _ => ty,
        };
        match self.get(inner)? {
            Compound::Struct { fields, .. } => Some(fields),
            _ => None,
        }
    }

    /// How many members an array or a struct has.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match self.get(ty)? {
            Compound::Array { count, .. } => Some(*count),
            _ => self.fields(ty).map(|fields| fields.len() as u64),
        }
    }

    /// The type of a member or a lane. Only a struct minds the index.
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match self.get(ty) {
            _ if ty.is_vector() => Some(ty.element()),
            Some(Compound::Array { element, .. } | Compound::Columns { column: element, .. }) => Some(*element),
            _ => self.fields(ty)?.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// Whether a value of the type names a resource or another object of the runtime.
    pub fn is_handle(&self, ty: Type) -> bool {
        self.target(ty).is_some_and(|(name, ..)| !matches!(name, "Layout" | "Padding" | "Type"))
    }

    pub fn pointer_class(&self, ty: Type) -> Option<StorageClass> {
        if let Some(Compound::TypedPointer { class, .. }) = self.get(ty) { Some(*class) } else { None }
    }

    /// Whether a type that has a size is made of handles alone.
    pub fn holds_handles(&self, ty: Type) -> bool {
        match self.get(ty) {
            Some(Compound::Array { element, .. }) => self.holds_handles(*element),
            Some(Compound::Struct { fields, .. }) => fields.iter().all(|&field| self.holds_handles(field)),
            _ => self.is_handle(ty),
        }
    }

    /// The contents, storage class and writability of a buffer handle.
    pub fn buffer(&self, ty: Type) -> Option<(Type, StorageClass, bool)> {
        match self.target(ty)? {
            ("VulkanBuffer", &[contents], &[2, _]) => Some((contents, StorageClass::Uniform, false)),
            ("VulkanBuffer", &[contents], &[12, writable]) => {
                Some((contents, StorageClass::StorageBuffer, writable != 0))
            }
            _ => None,
        }
    }

    /// Whether two types differ at most in the names of structs, as those of two linked files do.
    pub fn alike(&self, a: Type, b: Type) -> bool {
        let same_size = |a, b| self.layout(a).map(|layout| layout.nodes) == self.layout(b).map(|layout| layout.nodes);
        let all = |a: &[Type], b: &[Type]| a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| self.alike(a, b));
        use Compound::{Array, Struct, Target};
        a == b
            || self.is_sized(a)
                && same_size(a, b)
                && match (self.get(a), self.get(b)) {
                    (Some(Array { element: a, count: m }), Some(Array { element: b, count: n })) => {
                        m == n && self.alike(*a, *b)
                    }
                    (Some(Struct { fields: a, packed: p, .. }), Some(Struct { fields: b, packed: q, .. })) => {
                        p == q && all(a, b)
                    }
                    (
                        Some(Target { name: x, types: a, numbers: m }),
                        Some(Target { name: y, types: b, numbers: n }),
                    ) => x == y && m == n && all(a, b),
                    _ => false,
                }
    }

    /// The type as LLVM writes it.
    pub fn show(&self, ty: Type) -> String {
        let list = |types: &[Type]| types.iter().map(|&ty| self.show(ty)).collect::<Vec<_>>().join(", ");
        match (ty.kind, ty.detail) {
            _ if ty.is_vector() => format!("<{} x {}>", ty.lanes, self.show(ty.element())),
            (Kind::Int, bits) => format!("i{bits}"),
            (Kind::Float, 16) => "half".into(),
            (Kind::Float, 32) => "float".into(),
            (Kind::Float, _) => "double".into(),
            (Kind::Pointer, 0) => "ptr".into(),
            (Kind::Pointer, space) => format!("ptr addrspace({space})"),
            (Kind::Compound, index) => match &self.compounds[index as usize] {
                Compound::Array { element, count } => format!("[{count} x {}]", self.show(*element)),
                Compound::Struct { name: Some(name), .. } | Compound::Opaque(name) => format!("%{name}"),
                Compound::Struct { fields, packed: true, .. } => format!("<{{ {} }}>", list(fields)),
                Compound::Struct { fields, .. } => format!("{{ {} }}", list(fields)),
                Compound::Target { name, types, numbers } => {
                    let parameters = types.iter().map(|&ty| self.show(ty)).chain(numbers.iter().map(u32::to_string));
                    format!("target({name:?}{})", parameters.map(|text| format!(", {text}")).collect::<String>())
                }
                Compound::Function { result, parameters, .. } => {
                    format!("{} ({})", self.show(*result), list(parameters))
                }
                Compound::Exotic { name, .. } => (*name).into(),
                Compound::TypedPointer { class, pointee } => format!("{class:?} {}*", self.show(*pointee)),
                Compound::SampledImage(image) => format!("sampled {}", self.show(*image)),
                Compound::Signed(integers) => format!("signed {}", self.show(*integers)),
                Compound::Block(root) => format!("block of @{}", root.index()),
                Compound::Columns { column, count, .. } => format!("{count} columns of {}", self.show(*column)),
                Compound::CooperativeMatrix { element, shape: [rows, columns, _], .. } => {
                    format!("cooperative {rows} x {columns} x {}", self.show(*element))
                }
            },
            (kind, _) => format!("{kind:?}").to_lowercase(),
        }
    }
}
