//! The decorations that an instruction gets, and what it needs of the device.

use spirv::{
    Capability, Decoration, Dim, GlslStd450Op, GroupOperation, ImageFormat, ImageOperands, Op as S, RayFlags, Scope,
    StorageClass,
};

use super::{Emitter, capabilities};
use crate::grammar;
use crate::ir::{Family, Function, Op, Type, Value};
use crate::reflection::Stage;

impl Emitter<'_> {
    pub(super) fn note_usage(&mut self, f: &Function, value: Value, opcode: S) {
        let inst = &f[value];
        let operands = f.operands(value);
        let family = Family::of(opcode);
        // Naga works out for itself how an array of descriptors is indexed.
        let describes_indices = !self.cx.platform.is_wgpu();
        if inst.non_uniform && describes_indices {
            let id = self.value(value);
            self.decorate(id, Decoration::NonUniform, &[]);
        }
        match family {
            _ if opcode == S::AccessChain && describes_indices => self.note_indexing(operands, inst.non_uniform),
            _ if matches!(opcode, S::ExtInst | S::FConvert) => self.note_floats(f, value, opcode),
            Family::FloatArithmetic | Family::FloatComparison | Family::DotProduct => {
                self.note_floats(f, value, opcode)
            }
            Family::Atomic => self.note_atomic(f, inst.ty, operands),
            Family::ShaderCall | Family::RayQueryStep => self.note_ray_flags(opcode, operands),
            Family::CooperativeAccess | Family::CooperativeArithmetic => {
                self.note_stage("cooperativeMatrixSupportedStages")
            }
            _ if family.yields_texel() || family == Family::TexelWrite => self.note_image(f, opcode, operands),
            _ if family.is_subgroup() => self.note_subgroup(f, opcode, operands),
            _ if opcode == S::ReadClockKHR => {
                let is_local =
                    operands.first().and_then(|&scope| self.cx.constants.number(scope)) == Some(Scope::Subgroup as u64);
                self.require_feature(
                    if is_local { "shaderSubgroupClock" } else { "shaderDeviceClock" },
                    capabilities::NONE,
                );
            }
            _ => {}
        }
        if !self.needs.opcodes.contains(&opcode) {
            self.needs.opcodes.push(opcode);
            self.require_any(&opcode, grammar::of(opcode).capabilities);
        }
    }

    /// `NoContraction` is SPIR-V's one way to forbid reassociation, so an operation that may only fuse gets it too.
    fn note_floats(&mut self, f: &Function, value: Value, opcode: S) {
        let inst = &f[value];
        let rounds = matches!(opcode, S::FAdd | S::FSub | S::FMul | S::FDiv | S::FRem | S::Dot)
            || inst.op == Op::Glsl(GlslStd450Op::Fma);
        if self.cx.platform.is_opencl() {
            self.body.summary.has_exact_arithmetic |= rounds && !inst.fast_math.fuses;
            return;
        } else if self.cx.platform.is_wgpu() {
            // WGSL has no way to ask for either.
            return;
        } else if rounds && !inst.fast_math.reassociates {
            let id = self.value(value);
            self.decorate(id, Decoration::NoContraction, &[]);
        }
        for &part in f.operands(value).iter().take(1).chain([&value]).filter(|_| inst.fast_math.is_strict) {
            let ty = self.type_of(f, part);
            if ty.is_float() && !self.body.summary.strict_widths.contains(&ty.bits()) {
                self.body.summary.strict_widths.push(ty.bits());
                self.require(Capability::SignedZeroInfNanPreserve);
            }
        }
    }

    fn note_indexing(&mut self, operands: &[Value], non_uniform: bool) {
        let root = self.cx.constants.variable(operands[0]).map(|root| &self.cx[root]);
        let Some(root) = root.filter(|root| root.is_arrayed()) else { return };
        let [dynamic, divergent] = capabilities::indexing(self.cx.descriptor_kind(root));
        if !operands[1].is_constant() {
            self.require(dynamic);
        }
        if non_uniform {
            self.require(Capability::ShaderNonUniform);
            self.require(divergent);
        }
    }

    fn note_image(&mut self, f: &Function, opcode: S, operands: &[Value]) {
        let mask = operands.iter().find_map(|&operand| self.cx.constants.literal_word(operand));
        let mask = ImageOperands::from_bits_truncate(mask.unwrap_or(0));
        let image = operands.first().and_then(|&image| self.cx.types.image(self.type_of(f, image)));
        let is_unformatted = !self.cx.platform.is_opencl()
            && image.is_some_and(|image| image.format == ImageFormat::Unknown && image.dim != Dim::DimSubpassData);
        let needs = [
            (mask.intersects(ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS), Capability::ImageGatherExtended),
            (mask.contains(ImageOperands::MIN_LOD), Capability::MinLod),
            (
                is_unformatted && matches!(opcode, S::ImageRead | S::ImageSparseRead),
                Capability::StorageImageReadWithoutFormat,
            ),
            (is_unformatted && opcode == S::ImageWrite, Capability::StorageImageWriteWithoutFormat),
        ];
        needs.into_iter().filter(|&(applies, _)| applies).for_each(|(_, capability)| self.require(capability));
    }

    fn note_atomic(&mut self, f: &Function, result: Type, operands: &[Value]) {
        let ty = if result.is_void() { self.type_of(f, operands[operands.len() - 1]) } else { result };
        if self.cx.types.unsigned(ty) != Type::I64 {
            return;
        }
        self.require(Capability::Int64Atomics);
        let feature = match self.cx.types.pointer_class(self.type_of(f, operands[0])) {
            Some(StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT) => "shaderSharedInt64Atomics",
            Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer) => "shaderBufferInt64Atomics",
            _ => return,
        };
        self.require_feature(feature, capabilities::WIDE_ATOMICS);
    }

    fn note_ray_flags(&mut self, opcode: S, operands: &[Value]) {
        let flags = match (opcode, operands) {
            (S::TraceRayKHR, &[_, flags, ..]) | (S::RayQueryInitializeKHR, &[_, _, flags, ..]) => {
                self.cx.constants.number(flags)
            }
            _ => None,
        };
        let culling = RayFlags::SKIP_TRIANGLES_KHR | RayFlags::SKIP_AAB_BS_KHR;
        if flags.is_some_and(|flags| flags as u32 & culling.bits() != 0) {
            self.require(Capability::RayTraversalPrimitiveCullingKHR);
        }
    }

    /// Notes that a mask of stages must have this one. Each such mask has the compute stage.
    pub(super) fn note_stage(&mut self, property: &str) {
        let name = match self.body.stage {
            None | Some(Stage::Compute | Stage::Kernel) => return,
            Some(Stage::RayGeneration) => "RAYGEN".into(),
            Some(stage) => stage.in_words().to_uppercase().replace(' ', "_"),
        };
        self.needs.add_property(format!("{property}:{name}"));
    }

    fn note_subgroup(&mut self, f: &Function, opcode: S, operands: &[Value]) {
        self.note_stage("subgroupSupportedStages");
        if Family::of(opcode) == Family::SubgroupArithmetic {
            let extent = operands.iter().find_map(|&operand| self.cx.constants.literal_word(operand));
            let is_clustered = extent == Some(GroupOperation::ClusteredReduce as u32);
            self.require(if is_clustered {
                Capability::GroupNonUniformClustered
            } else {
                Capability::GroupNonUniformArithmetic
            });
        }
        let is_on_quads = matches!(opcode, S::GroupNonUniformQuadBroadcast | S::GroupNonUniformQuadSwap);
        if is_on_quads && !matches!(self.body.stage, None | Some(Stage::Compute | Stage::Fragment | Stage::Kernel)) {
            self.needs.add_property("subgroupQuadOperationsInAllStages".into());
        }
        let is_extended = |ty: Type| matches!(ty.bits(), 8 | 16) || ty.element() == Type::I64;
        if operands.iter().any(|&operand| is_extended(self.cx.types.unsigned(self.type_of(f, operand)))) {
            self.require_feature("shaderSubgroupExtendedTypes", capabilities::SUBGROUP_TYPES);
        }
    }
}
