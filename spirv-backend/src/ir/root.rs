//! Roots: the objects that pointers point into.

use spirv::StorageClass;

use super::{Type, Value, index_type, space};
use crate::diagnostic::Position;
use crate::reflection::DataType;

index_type!(
    /// A variable or a resource.
    RootId
);

#[derive(Clone)]
pub struct Root {
    pub name: String,
    pub at: Position,
    pub kind: RootKind,
    pub class: StorageClass,
    /// The declared type: of the object, or of a resource's handle.
    pub ty: Type,
    /// The declared layout. Images and samplers have none.
    pub data: Option<DataType>,
    pub align: u64,
    pub read_only: bool,
    /// The scalars of the initialiser that are not zero, in order. `None` leaves the object undefined.
    pub initial: Option<Vec<Piece>>,
    pub decorations: Vec<Decoration>,
    pub linkage: Option<Linkage>,
    /// Chosen when memory is lowered, if anything accesses the root.
    pub representation: Option<Representation>,
    /// The same buffer as 64-bit words, if it is an array of words and atomics need that.
    pub wide_view: Option<RootId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RootKind {
    /// An `alloca`. One in a loop makes a new object on each trip.
    Local {
        repeated: bool,
    },
    Global,
    /// What a pointer to or from a shader's import or export points to. It is always words, so that both sides agree.
    Passed,
    /// A resource, which has its binding once handles are bound.
    Descriptor(Option<Binding>),
    /// A global that stands for part of a constant buffer.
    Member {
        of: RootId,
        offset: u32,
    },
}

/// The name under which a global is exported or imported.
#[derive(Clone)]
pub struct Linkage {
    pub name: String,
    pub import: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
    pub implicit: bool,
    /// `None` for an unbounded array.
    pub count: Option<u32>,
}

/// A scalar that fills `bytes` bytes at `offset`.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub offset: u32,
    pub bytes: u32,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decoration {
    pub kind: spirv::Decoration,
    pub operands: Vec<u32>,
}

/// How SPIR-V sees a root.
#[derive(Clone, Debug, Default)]
pub struct Representation {
    /// The declared layout, or an array of words. Images and samplers have none.
    pub data: Option<DataType>,
    pub words: bool,
    pub written: bool,
    /// Whether invocations may write different bytes of one word at once.
    pub shared_words: bool,
    /// Whether it has a layout that only `scalarBlockLayout` allows.
    pub scalar_layout: bool,
    /// The initialiser in terms of `data`, one constant for each scalar that is not zero.
    pub initial: Option<Vec<Piece>>,
}

impl Root {
    /// The type of a kernel's pointer to the root.
    pub fn pointer_type(&self) -> Type {
        Type::pointer(space::of_class(self.class))
    }

    pub fn binding(&self) -> Option<Binding> {
        if let RootKind::Descriptor(binding) = self.kind { binding } else { None }
    }

    /// Whether it is an array of descriptors.
    pub fn is_arrayed(&self) -> bool {
        self.binding().is_some_and(|binding| binding.count != Some(1))
    }

    /// Whether other invocations can write it.
    pub fn is_shared(&self) -> bool {
        matches!(self.class, StorageClass::StorageBuffer | StorageClass::Workgroup)
    }

    /// Whether code in another module can reach it.
    pub fn crosses_modules(&self) -> bool {
        self.kind == RootKind::Passed || self.linkage.is_some()
    }

    /// Whether the host supplies it.
    pub fn is_bound(&self) -> bool {
        self.binding().is_some() || self.class == StorageClass::PushConstant
    }

    pub fn is_stage_variable(&self) -> bool {
        matches!(self.class, StorageClass::Input | StorageClass::Output)
    }

    /// Whether the host decides its layout.
    pub fn is_laid_out(&self) -> bool {
        matches!(self.class, StorageClass::StorageBuffer | StorageClass::Uniform | StorageClass::PushConstant)
    }

    pub fn size(&self) -> u32 {
        self.data.as_ref().map_or(0, DataType::size)
    }

    /// The first operand of a decoration.
    pub fn decoration(&self, kind: spirv::Decoration) -> Option<u32> {
        self.decorations.iter().find(|own| own.kind == kind).map(|own| own.operands.first().copied().unwrap_or(0))
    }

    pub fn decorate(&mut self, kind: spirv::Decoration, operands: &[u32]) {
        if self.decoration(kind).is_none() {
            self.decorations.push(Decoration { kind, operands: operands.to_vec() });
        }
    }
}
