//! Roots: the objects that pointers point into.

use spirv::StorageClass;

use super::{SymbolId, Type, Value, index_type, space};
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
    /// The specialisation constant that counts the elements of an array.
    pub length: Option<Value>,
    /// The initialiser as it was parsed, until code refers to the root.
    pub initialiser: Option<Value>,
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
    /// The handles of a resource, as an array of words that can be read.
    Handles {
        of: RootId,
    },
    /// A function whose address is taken.
    Function(SymbolId),
    /// All the memory that device addresses lead to.
    Device,
    /// Words that hold several small objects, so that a pointer into any of them needs no choice.
    Arena,
    /// What stands for part of a constant buffer or of an arena.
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
    pub read: bool,
    pub written: bool,
    /// Whether it is the texture or the sampler of any sampling, and of one that compares depths.
    pub sampled: bool,
    pub compared: bool,
    /// Whether invocations may write different bytes of one word at once.
    pub shared_words: bool,
    /// Whether any of its texels is accessed as `volatile`, or all of device memory must be.
    pub volatile: bool,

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
        use StorageClass::{PhysicalStorageBuffer, StorageBuffer, TaskPayloadWorkgroupEXT, Workgroup};
        matches!(self.class, StorageBuffer | PhysicalStorageBuffer | Workgroup | TaskPayloadWorkgroupEXT)
    }

    /// Whether one invocation has it to itself, and no one else knows its type.
    pub fn is_private(&self) -> bool {
        matches!(self.class, StorageClass::Function | StorageClass::Private)
    }

    /// Whether a ray-tracing or task stage shares it with another.
    pub fn is_payload(&self) -> bool {
        use StorageClass as C;
        let is_ray_payload = matches!(self.class, C::RayPayloadKHR | C::IncomingRayPayloadKHR | C::HitAttributeKHR);
        is_ray_payload
            || matches!(self.class, C::CallableDataKHR | C::IncomingCallableDataKHR | C::TaskPayloadWorkgroupEXT)
    }

    /// Whether its representation must follow from its type alone, since another stage has to agree.
    pub fn keeps_its_type(&self) -> bool {
        self.is_stage_variable() || self.is_payload()
    }

    /// Whether it is the one variable that holds SPIR-V's booleans, which the program takes for bytes.
    pub fn holds_booleans(&self) -> bool {
        self.decoration(spirv::Decoration::BuiltIn) == Some(spirv::BuiltIn::CullPrimitiveEXT as u32)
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
        use StorageClass::{PushConstant, ShaderRecordBufferKHR, StorageBuffer, Uniform};
        matches!(self.class, StorageBuffer | Uniform | PushConstant | ShaderRecordBufferKHR)
    }

    pub fn size(&self) -> u32 {
        self.data.as_ref().map_or(0, DataType::size)
    }

    /// The first operand of a decoration.
    pub fn decoration(&self, kind: spirv::Decoration) -> Option<u32> {
        self.decorations
            .iter()
            .find(|decoration| decoration.kind == kind)
            .map(|decoration| decoration.operands.first().copied().unwrap_or(0))
    }

    pub fn decorate(&mut self, kind: spirv::Decoration, operands: &[u32]) {
        if self.decoration(kind).is_none() {
            self.decorations.push(Decoration { kind, operands: operands.to_vec() });
        }
    }
}
