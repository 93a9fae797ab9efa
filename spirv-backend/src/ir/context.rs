//! What the functions of one compilation share.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Dim, StorageClass};

use super::constants::Constants;
use super::{Compound, Constant, ImageType, Root, RootId, RootKind, SymbolId, Type, Types, Value};
use crate::diagnostic::{Fallible, Fault, Position, excess, fault};
use crate::limits::MAX_OBJECT_BYTES;
use crate::reflection::{DescriptorKind, SpecConstant};
use crate::target::Platform;

#[derive(Default)]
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
    /// What each [`Op::CallThrough`](super::Op::CallThrough) may call.
    pub indirect_calls: Vec<IndirectCall>,
    /// The calls, variables and entry points that name SPIR-V's instructions, decorations or modes themselves. Only
    /// the validator checks those.
    pub unchecked: FxHashSet<Position>,
    /// Whether rustc wrote the code. Then no operand is undefined,  `unreachable` is never
    /// reached, writable buffers do not overlap, and a load of a method lands on its slot of a vtable.
    pub is_rust: bool,
    pub counter_operands: CounterOperands,
    pub device: Option<RootId>,
    pub function_roots: FxHashMap<SymbolId, RootId>,
    /// Whether the module has Vulkan's memory model, which cooperative matrices demand, in place of GLSL's.
    pub has_vulkan_memory_model: bool,
    /// The version of OpenCL C, as major and minor.
    pub opencl_version: (u32, u32),
}

#[derive(Clone)]
pub struct IndirectCall {
    /// A function type.
    pub signature: Type,
    /// The offset of the method in its vtable, if it comes from one.
    pub slot: Option<u32>,
    /// The functions that have been called through pointers on the way here.
    pub callers: Vec<Caller>,
    /// The functions that an earlier test has ruled out.
    pub excluded: Vec<RootId>,
}

#[derive(Clone, Copy)]
pub struct Caller {
    pub function: SymbolId,
    /// How many objects its arguments may lead to, unless the call's pointer was a constant.
    pub reach: Option<usize>,
}

/// The order of the operands of `counterhandlefrombinding`, which LLVM has changed.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CounterOperands {
    #[default]
    SetFirst,
    BindingFirst,
    Unknown,
}

impl Context {
    /// Constants may share an id, and then take the same bytes from the host.
    pub fn spec_constant(&mut self, constant: SpecConstant) -> Fallible<Value> {
        let known = &mut self.spec_constants;
        let ty = constant.scalar.ty();
        if known.iter().any(|other| other.id == constant.id && other.scalar.size() != constant.scalar.size()) {
            return Err(fault!("specialisation constant {} already has a type of another size", constant.id));
        }
        let is_same = |other: &SpecConstant| {
            (other.id, other.scalar, other.default) == (constant.id, constant.scalar, constant.default)
        };
        let index = known.iter().position(is_same).unwrap_or(known.len());
        known.extend((index == known.len()).then_some(constant));
        Ok(self.constants.intern(ty, Constant::Specialised(index as u32)))
    }

    /// The storage class of the resource that a handle's type describes.
    pub fn resource_class(&self, ty: Type) -> Fallible<StorageClass> {
        let is_supported =
            |image: ImageType| image.channel.is_number() && image.sampled != 0 && image.dim != Dim::DimRect;
        let is_opaque = ["Sampler", "AccelerationStructureKHR"].iter().any(|name| self.types.is_target(ty, name));
        match self.types.buffer(ty) {
            Some((_, class, _)) => Ok(class),
            None if self.types.image(ty).is_some_and(|image| !image.suits_format()) => {
                let fault = fault!("the channels of `{}` do not suit its format", self.types.show(ty));
                Err(fault.help("use integers with an integer format, and floats with any other"))
            }
            None if is_opaque || self.types.image(ty).is_some_and(is_supported) => Ok(StorageClass::UniformConstant),
            None => Err(fault!("`{}` is no resource that Vulkan can bind", self.types.show(ty))),
        }
    }

    pub fn descriptor_kind(&self, root: &Root) -> DescriptorKind {
        match (root.class, self.types.image(root.ty)) {
            (StorageClass::Uniform, _) => DescriptorKind::UniformBuffer,
            (StorageClass::StorageBuffer, _) => DescriptorKind::StorageBuffer,
            (_, None) if self.types.is_target(root.ty, "Sampler") => DescriptorKind::Sampler,
            (_, None) => DescriptorKind::AccelerationStructure,
            (_, Some(image)) => match (image.dim, image.is_storage()) {
                (Dim::DimSubpassData, _) => DescriptorKind::InputAttachment,
                (Dim::DimBuffer, true) => DescriptorKind::StorageTexelBuffer,
                (Dim::DimBuffer, false) => DescriptorKind::UniformTexelBuffer,
                (_, true) => DescriptorKind::StorageImage,
                (_, false) if image.combined => DescriptorKind::CombinedImageSampler,
                (_, false) => DescriptorKind::SampledImage,
            },
        }
    }

    /// Whether a shader's pointer lies in memory as one word, which is an address in a space that the compiler lays out.
    pub fn has_narrow_pointers(&self) -> bool {
        !self.platform.has_physical_pointers() && self.types.data_layout.pointer_bytes == 4
    }

    /// The one root that stands for all memory behind device addresses.
    pub fn device_root(&mut self, at: Position) -> Fallible<RootId> {
        if let Some(known) = self.device {
            return Ok(known);
        }
        let root = self.add_root(RootKind::Device, StorageClass::PhysicalStorageBuffer, Type::I32, at)?;
        self[root].data = None;
        Ok(*self.device.insert(root))
    }

    /// Another root like this one.
    pub fn clone_root(&mut self, root: RootId) -> RootId {
        self.roots.push(self[root].clone());
        RootId(self.roots.len() as u32 - 1)
    }

    pub fn root_ids(&self) -> impl Iterator<Item = RootId> + use<> {
        (0..self.roots.len() as u32).map(RootId)
    }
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
            length: None,
            initialiser: None,
            initial: None,
            decorations: Vec::new(),
            linkage: None,
            representation: None,
            wide_view: None,
        });
        Ok(RootId(self.roots.len() as u32 - 1))
    }

    /// The roots whose addresses or handles a shader's root holds from the start.
    pub fn roots_within(&self, root: RootId) -> impl Iterator<Item = RootId> {
        let handled = if let RootKind::Handles { of } = self[root].kind { Some(of) } else { None };
        let pieces = self[root].initial.iter().flatten();
        pieces.filter_map(|piece| self.constants.root_within(piece.value)).chain(handled)
    }

    /// These roots and all that they lead to, in order.
    pub fn with_roots_within(&self, mut roots: Vec<RootId>) -> Vec<RootId> {
        let mut found = FxHashSet::default();
        while let Some(root) = roots.pop() {
            if found.insert(root) {
                roots.extend(self.roots_within(root));
            }
        }
        roots.extend(found);
        roots.sort_unstable();
        roots
    }

    /// Checks that the type, and the element of an array without a count within it, can lie in memory.
    pub fn check_object(&self, ty: Type) -> Fallible {
        if !self.types.is_sized(ty) {
            return Err(fault!("`{}` has no size", self.types.show(ty)));
        } else if self.types.size(ty) > MAX_OBJECT_BYTES {
            let fault = excess!("`{}` is larger than the limit of {} MiB", self.types.show(ty), MAX_OBJECT_BYTES >> 20);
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
