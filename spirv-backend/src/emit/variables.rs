//! Declares the variables of roots and of built-in inputs.

use spirv::{BuiltIn, Capability, Decoration, LinkageType, Op as S, StorageClass};

use super::types::Role;
use super::{Emitter, Id, capabilities, string};
use crate::diagnostic::fault;
use crate::grammar::Kind;
use crate::ir::{Root, RootId, Type};
use crate::limits::MAX_NESTING;
use crate::reflection::{DataType, Stage};
use crate::stages::table::RAY_TRACING;

const SIXTEEN_BIT_STORAGE: [(StorageClass, Capability); 5] = [
    (StorageClass::StorageBuffer, Capability::StorageBuffer16BitAccess),
    (StorageClass::Uniform, Capability::UniformAndStorageBuffer16BitAccess),
    (StorageClass::PushConstant, Capability::StoragePushConstant16),
    (StorageClass::Input, Capability::StorageInputOutput16),
    (StorageClass::Output, Capability::StorageInputOutput16),
];

impl Emitter<'_> {
    /// A local belongs to the function at hand.
    pub(super) fn variable(&mut self, id: RootId) -> Id {
        let root = &self.cx[id];
        if self.variables[id.index()] == 0 && self.nesting == MAX_NESTING {
            self.fail(
                fault!("initialisers point to one another in a cycle, or in a chain longer than {MAX_NESTING}")
                    .at(root.at),
            );
        } else if self.variables[id.index()] == 0 && self.fault.is_none() {
            self.nesting += 1;
            let (contents, initialiser) = if self.cx.platform.has_physical_pointers() {
                self.kernel_object(root)
            } else {
                self.shader_object(id)
            };
            self.nesting -= 1;
            let ty = self.pointer_type(root.class, contents);
            let user = std::mem::replace(&mut self.at, root.at);
            let variable = self.new_variable(ty, root.class, initialiser);
            self.name(&[variable], &root.name);
            self.decorate_root(variable, root);
            self.at = user;
            self.variables[id.index()] = variable;
        }
        self.variables[id.index()]
    }

    pub(super) fn new_variable(&mut self, ty: Id, class: StorageClass, initialiser: Option<Id>) -> Id {
        let operands = [&[class as u32], initialiser.as_slice()].concat();
        if class != StorageClass::Function {
            return self.declare_new(S::Variable, Some(ty), &operands);
        }
        let id = self.fresh();
        self.body.variables.push(S::Variable, &[&[ty, id][..], &operands].concat(), self.at);
        id
    }

    /// The type of one object of a shader's root, of which a resource may have an array.
    pub(super) fn contents_type(&mut self, root: RootId) -> Id {
        let root = &self.cx[root];
        match (root.representation.as_ref().and_then(|chosen| chosen.data.as_ref()), root.length) {
            (Some(DataType::Array { element, stride, .. }), Some(length)) => {
                let element = self.data_type(element, Role::Plain);
                let mut count = self.constant(length);
                // An element may have become several words.
                let factor = root.data.as_ref().map_or(1, |declared| declared.tail().stride / stride);
                if factor > 1 {
                    let ty = self.type_id(Type::I32);
                    let factor = self.word(factor);
                    count = self.declare(S::SpecConstantOp, Some(ty), &[S::IMul as u32, count, factor]);
                }
                self.declare(S::TypeArray, None, &[element, count])
            }
            (Some(data), _) => self.data_type(data, if root.is_laid_out() { Role::Block } else { Role::Plain }),
            (None, _) => self.type_id(root.ty),
        }
    }

    fn shader_object(&mut self, id: RootId) -> (Id, Option<Id>) {
        let root = &self.cx[id];
        let contents = self.contents_type(id);
        let ty = match root.binding().map(|binding| binding.count) {
            None | Some(Some(1)) => contents,
            Some(Some(count)) => self.array_type(contents, count),
            Some(None) => {
                self.require(Capability::RuntimeDescriptorArray);
                self.declare(S::TypeRuntimeArray, None, &[contents])
            }
        };
        let Some((representation, data)) = root
            .representation
            .as_ref()
            .and_then(|representation| Some((representation, representation.data.as_ref()?)))
        else {
            return (ty, None);
        };
        if data.holds(Type::int(16)) || data.holds(Type::F16) {
            SIXTEEN_BIT_STORAGE.iter().filter(|row| row.0 == root.class).for_each(|row| self.require(row.1));
        }
        if representation.scalar_layout {
            self.require_feature("scalarBlockLayout", capabilities::SCALAR_LAYOUT);
        }
        let initial = representation
            .initial
            .as_ref()
            .filter(|_| !matches!(root.class, StorageClass::Input | StorageClass::PushConstant));
        if root.class == StorageClass::Workgroup && self.cx.platform.is_wgpu() {
            // wgpu clears all workgroup memory.
            return (ty, None);
        } else if initial.is_some() && root.class == StorageClass::Workgroup {
            self.require_feature("shaderZeroInitializeWorkgroupMemory", capabilities::ZEROED_WORKGROUP);
            return (ty, Some(self.null(ty)));
        }
        (ty, initial.map(|pieces| self.initialiser(data, 0, pieces)))
    }

    fn kernel_object(&mut self, root: &Root) -> (Id, Option<Id>) {
        let size = (self.cx.types.size(root.ty) as u32).max(1);
        match root.initial.as_deref() {
            Some(pieces @ [_, ..]) if root.class != StorageClass::Workgroup => {
                let (ty, value) = self.kernel_initialiser(size, pieces);
                (ty, Some(value))
            }
            initial => {
                if initial.is_some() && root.class == StorageClass::Workgroup {
                    self.fail(
                        fault!("OpenCL cannot initialise local memory")
                            .help("make the initialiser `poison`")
                            .at(root.at),
                    );
                }
                let byte = self.type_id(Type::I8);
                let ty = self.array_type(byte, size);
                let is_defined = matches!(root.class, StorageClass::CrossWorkgroup | StorageClass::UniformConstant)
                    && !root.linkage.as_ref().is_some_and(|linkage| linkage.import);
                (ty, is_defined.then(|| self.null(ty)))
            }
        }
    }

    fn decorate_root(&mut self, variable: Id, root: &Root) {
        if let Some(binding) = root.binding() {
            self.decorate(variable, Decoration::DescriptorSet, &[binding.set]);
            self.decorate(variable, Decoration::Binding, &[binding.binding]);
            let kind = self.cx.descriptor_kind(root);
            let is_beside = |other: &&Root| {
                other.representation.is_some()
                    && other.binding().is_some_and(|place| (place.set, place.binding) == (binding.set, binding.binding))
            };
            if binding.implicit
                && binding.count.is_none()
                && self.cx.roots.iter().filter(is_beside).any(|other| self.cx.descriptor_kind(other) != kind)
            {
                self.require_feature("mutableDescriptorType", capabilities::MUTABLE_DESCRIPTORS);
            }
        }
        if let Some(linkage) = &root.linkage {
            self.link(variable, &linkage.name, if linkage.import { LinkageType::Import } else { LinkageType::Export });
        }
        if self.cx.platform.is_opencl() {
            self.decorate(
                variable,
                Decoration::Alignment,
                &[root.decoration(Decoration::Alignment).unwrap_or(root.align as u32)],
            );
            return if root.read_only {
                self.decorate(variable, Decoration::Constant, &[])
            };
        }
        for decoration in &root.decorations {
            let builtin = root.decoration(Decoration::BuiltIn).filter(|_| decoration.kind == Decoration::BuiltIn);
            match builtin.and_then(BuiltIn::from_u32) {
                Some(builtin) => self.note_builtin(builtin),
                None => self.require_any(&decoration.kind, Kind::Decoration.capabilities(decoration.kind as u32)),
            }
            self.decorate(variable, decoration.kind, &decoration.operands);
        }
    }

    pub(super) fn link(&mut self, id: Id, name: &str, kind: LinkageType) {
        self.require(Capability::Linkage);
        self.decorate(id, Decoration::LinkageAttributes, &[&string(name)[..], &[kind as u32]].concat());
    }

    fn note_builtin(&mut self, builtin: BuiltIn) {
        use Stage::{Geometry, Mesh, TessellationControl, TessellationEvaluation, Vertex};
        match (builtin, self.body.stage) {
            (BuiltIn::Layer | BuiltIn::ViewportIndex, Some(Vertex | TessellationEvaluation)) => {
                self.require(Capability::ShaderViewportIndexLayerEXT)
            }
            (BuiltIn::PointSize, Some(Geometry)) => self.require(Capability::GeometryPointSize),
            (BuiltIn::PointSize, Some(TessellationControl | TessellationEvaluation)) => {
                self.require(Capability::TessellationPointSize)
            }
            (BuiltIn::ViewIndex, Some(Mesh)) => self.require_feature("multiviewMeshShader", capabilities::NONE),
            _ => {}
        }
        self.require_any(&builtin, Kind::BuiltIn.capabilities(builtin as u32));
    }

    /// A fragment's integer inputs must be `Flat` and a vertex's must not be, so the two have a variable each.
    pub(super) fn builtin(&mut self, builtin: BuiltIn, ty: Type) -> Id {
        let is_of_subgroup = || format!("{builtin:?}").starts_with("Subgroup");
        let may_change = match self.body.stage {
            _ if self.cx.has_vulkan_memory_model => false,
            Some(Stage::Intersection) if builtin == BuiltIn::RayTmaxKHR => true,
            Some(stage) if RAY_TRACING.has(stage) => is_of_subgroup(),
            _ => builtin == BuiltIn::HelperInvocation && self.cx.platform.has_spirv(6),
        };
        let is_flat = self.body.stage == Some(Stage::Fragment) && ty.is_int() && !ty.is_bool();
        let decoration = is_flat.then_some(Decoration::Flat).or(may_change.then_some(Decoration::Volatile));
        if let Some(&known) = self.builtins.get(&(builtin, decoration)) {
            return known;
        }
        self.note_builtin(builtin);
        let ty = self.type_id(ty);
        let ty = self.pointer_type(StorageClass::Input, ty);
        let variable = self.new_variable(ty, StorageClass::Input, None);
        self.decorate(variable, Decoration::BuiltIn, &[builtin as u32]);
        decoration.into_iter().for_each(|decoration| self.decorate(variable, decoration, &[]));
        if self.cx.platform.is_opencl() {
            // Runtimes that translate to LLVM IR know a built-in by this name.
            self.decorate(variable, Decoration::Constant, &[]);
            self.link(variable, &format!("__spirv_BuiltIn{builtin:?}"), LinkageType::Import);
        }
        self.builtins.insert((builtin, decoration), variable);
        variable
    }
}
