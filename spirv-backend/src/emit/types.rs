//! Declares types. An aggregate that the host lays out is distinct from one of the same shape that it does not.

use spirv::{Capability, Decoration, Dim, Op as S, Scope, StorageClass};

use super::{Emitter, Id, Section};
use crate::diagnostic::fault;
use crate::grammar;
use crate::ir::{Compound, ImageType, Kind, Type, space};
use crate::reflection::{DataType, Scalar};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Plain,
    LaidOut,
    /// The whole of a buffer.
    Block,
}

/// Each type with the capabilities of which it needs one.
const OPAQUE_TYPES: [(&str, S, &[Capability]); 4] = [
    ("Sampler", S::TypeSampler, &[]),
    ("Event", S::TypeEvent, &[]),
    ("RayQueryKHR", S::TypeRayQueryKHR, &[Capability::RayQueryKHR]),
    (
        "AccelerationStructureKHR",
        S::TypeAccelerationStructureKHR,
        &[Capability::RayQueryKHR, Capability::RayTracingKHR],
    ),
];

impl Emitter<'_> {
    pub(super) fn type_id(&mut self, ty: Type) -> Id {
        if ty.kind == Kind::Compound {
            return self.compounds.get(&ty).copied().unwrap_or_else(|| {
                let id = self.compound(ty);
                *self.compounds.entry(ty).or_insert(id)
            });
        }
        for &(known, id) in self.numbers.as_slice() {
            if known == ty {
                return id;
            }
        }
        let id = self.simple(ty, false);
        self.numbers.push((ty, id));
        id
    }

    pub(super) fn simple(&mut self, ty: Type, signed: bool) -> Id {
        let capability = match (ty.kind, ty.bits()) {
            _ if ty.count() > 4 => Some(Capability::Vector16),
            (Kind::Int, 8) => Some(Capability::Int8),
            (Kind::Int, 16) => Some(Capability::Int16),
            (Kind::Int, 64) => Some(Capability::Int64),
            // A kernel that only converts halves in memory runs without `cl_khr_fp16`.
            (Kind::Float, 16) if self.cx.platform.is_opencl() => Some(Capability::Float16Buffer),
            (Kind::Float, 16) => Some(Capability::Float16),
            (Kind::Float, 64) => Some(Capability::Float64),
            _ => None,
        };
        capability.into_iter().for_each(|capability| self.require(capability));
        match ty.kind {
            _ if ty.is_vector() => {
                let element = self.simple(ty.element(), signed);
                self.declare(S::TypeVector, None, &[element, ty.count()])
            }
            Kind::Pointer
                if self.cx.platform.has_physical_pointers() && !space::IN_KERNELS.contains(&ty.address_space()) =>
            {
                let fault = fault!("a kernel has no address space {}", ty.address_space());
                self.fail(fault.help("use 0 (private), 1 (global), 2 (constant), 3 (local) or 4 (generic)"));
                self.simple(Type::PTR, signed)
            }
            Kind::Int if ty.is_bool() => self.declare(S::TypeBool, None, &[]),
            Kind::Int => self.declare(S::TypeInt, None, &[ty.bits(), signed.into()]),
            Kind::Float => self.declare(S::TypeFloat, None, &[ty.bits()]),
            Kind::Pointer => {
                let byte = self.type_id(Type::I8);
                self.pointer_type(space::storage_class(ty.address_space()).unwrap_or(StorageClass::Generic), byte)
            }
            _ => self.declare(S::TypeVoid, None, &[]),
        }
    }

    pub(super) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        if self.cx.platform.has_physical_pointers() && class != StorageClass::Input
            || class == StorageClass::PhysicalStorageBuffer
        {
            self.require_any(&class, grammar::Kind::StorageClass.capabilities(class as u32));
        }
        self.declare(S::TypePointer, None, &[class as u32, pointee])
    }

    pub(super) fn array_type(&mut self, element: Id, count: u32) -> Id {
        let count = self.word(count);
        self.declare(S::TypeArray, None, &[element, count])
    }

    fn compound(&mut self, ty: Type) -> Id {
        let cx = self.cx;
        match cx.types.get(ty) {
            Some(&Compound::TypedPointer { class, pointee }) => {
                let pointee = self.type_id(pointee);
                self.pointer_type(class, pointee)
            }
            Some(&Compound::SampledImage(image)) => {
                let image = self.type_id(image);
                self.declare(S::TypeSampledImage, None, &[image])
            }
            Some(&Compound::Signed(integer)) => self.simple(integer, true),
            Some(&Compound::Columns { column, count, is_matrix }) => {
                let column = self.type_id(column);
                if is_matrix {
                    self.declare(S::TypeMatrix, None, &[column, count])
                } else {
                    self.array_type(column, count)
                }
            }
            Some(&Compound::CooperativeMatrix { element, is_signed, shape: [rows, columns, purpose] }) => {
                self.require(Capability::CooperativeMatrixKHR);
                let element = self.simple(element, is_signed);
                let shape = [Scope::Subgroup as u32, rows, columns, purpose].map(|word| self.word(word));
                self.declare(S::TypeCooperativeMatrixKHR, None, &[&[element][..], &shape].concat())
            }
            Some(&Compound::Block(root)) => self.contents_type(root),
            Some(&Compound::Array { element, count }) => {
                let element = self.type_id(element);
                self.array_type(element, count as u32)
            }
            Some(Compound::Struct { fields, .. }) => {
                let fields: Vec<_> = fields.iter().map(|&field| self.type_id(field)).collect();
                self.declare(S::TypeStruct, None, &fields)
            }
            _ => self.handle_type(ty),
        }
    }

    fn handle_type(&mut self, ty: Type) -> Id {
        let name = self.cx.types.target(ty).map(|(name, ..)| name);
        match (self.cx.types.image(ty), OPAQUE_TYPES.iter().find(|row| Some(row.0) == name)) {
            (Some(image), _) if image.combined => {
                let image = self.image_type(&image);
                self.declare(S::TypeSampledImage, None, &[image])
            }
            (Some(image), _) => self.image_type(&image),
            (_, Some(&(_, opcode, capabilities))) => {
                self.require_any(&opcode, capabilities);
                self.declare(opcode, None, &[])
            }
            _ => {
                self.fail(fault!("the type `{}` is not supported", self.cx.types.show(ty)));
                self.type_id(Type::VOID)
            }
        }
    }

    fn image_type(&mut self, image: &ImageType) -> Id {
        use Capability as C;
        let kernel = self.cx.platform.is_opencl();
        let storage = image.is_storage();
        let needs = [
            (kernel, C::ImageBasic),
            (kernel && image.access == Some(2), C::ImageReadWrite),
            (image.dim == Dim::Dim1D, if storage { C::Image1D } else { C::Sampled1D }),
            (image.dim == Dim::DimBuffer, if storage { C::ImageBuffer } else { C::SampledBuffer }),
            (image.dim == Dim::DimCube && image.arrayed, if storage { C::ImageCubeArray } else { C::SampledCubeArray }),
            (storage && image.multisampled, C::StorageImageMultisample),
            (storage && image.multisampled && image.arrayed, C::ImageMSArray),
            (image.dim == Dim::DimSubpassData, C::InputAttachment),
            (image.channel == Type::I64, C::Int64ImageEXT),
        ];
        needs.into_iter().filter(|need| need.0).for_each(|need| self.require(need.1));
        self.require_any(&image.format, grammar::Kind::ImageFormat.capabilities(image.format as u32));
        if image.arrayed && self.cx.platform.is_wgpu() {
            // Naga looks for the type of a coordinate without its layer.
            self.simple(Type::I32.times(image.axes()), false);
            self.simple(Type::I32.times(image.axes()), true);
        }
        let channel = self.simple(image.delivered_channel(), image.signed);
        let shape =
            [channel, image.dim as u32, image.depth, image.arrayed.into(), image.multisampled.into(), image.sampled];
        let access = kernel.then_some(image.access.unwrap_or(0));
        self.declare(S::TypeImage, None, &[&shape, &[image.format as u32][..], access.as_slice()].concat())
    }

    pub(super) fn data_type(&mut self, data: &DataType, role: Role) -> Id {
        let key = match data {
            DataType::Scalar(scalar @ Scalar::Signed(_)) => return self.simple(scalar.ty(), true),
            DataType::Vector(scalar @ Scalar::Signed(_), lanes) => {
                return self.simple(scalar.ty().with_lanes(*lanes), true);
            }
            DataType::Scalar(scalar) => return self.type_id(scalar.ty()),
            DataType::Vector(scalar, lanes) => return self.type_id(scalar.ty().with_lanes(*lanes)),
            _ => (data.clone(), role),
        };
        self.aggregates.get(&key).copied().unwrap_or_else(|| {
            let id = self.aggregate_type(data, role);
            *self.aggregates.entry(key).or_insert(id)
        })
    }

    fn aggregate_type(&mut self, data: &DataType, role: Role) -> Id {
        let inner = if role == Role::Plain { Role::Plain } else { Role::LaidOut };
        let (name, members) = match data {
            DataType::Struct { name, members, .. } => (name, members),
            DataType::Array { element, count, stride } => {
                let operands: Vec<_> =
                    [self.data_type(element, inner)].into_iter().chain(count.map(|count| self.word(count))).collect();
                let id =
                    self.declare_new(if count.is_some() { S::TypeArray } else { S::TypeRuntimeArray }, None, &operands);
                if role != Role::Plain {
                    self.decorate(id, Decoration::ArrayStride, &[*stride]);
                }
                return id;
            }
            _ => return self.data_type(data, role),
        };
        let types: Vec<_> = members.iter().map(|member| self.data_type(&member.data, inner)).collect();
        let id = self.declare_new(S::TypeStruct, None, &types);
        self.name(&[id], name.as_deref().unwrap_or_default());
        for (index, member) in (0..).zip(members) {
            self.name(&[id, index], member.name.as_deref().unwrap_or_default());
            if role != Role::Plain {
                self.write(
                    Section::Decorations,
                    S::MemberDecorate,
                    &[id, index, Decoration::Offset as u32, member.offset],
                );
            }
        }
        if role == Role::Block {
            self.decorate(id, Decoration::Block, &[]);
        }
        id
    }
}
