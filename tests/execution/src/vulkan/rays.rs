//! Acceleration structures, and the pipeline and shader binding table of a trace.

use ash::khr::{acceleration_structure, ray_tracing_pipeline};
use ash::vk::{self, BufferUsageFlags as Usage, RayTracingShaderGroupTypeKHR as GroupType, ShaderStageFlags as Stage};

use super::pass::Prepared;
use super::session::Session;
use super::upload::Uploads;
use super::{Geometry, Instance, Pass};

/// Lavapipe's, as are the alignments that the size of a record meets.
const HANDLE_BYTES: usize = 32;
const RECORD_BYTES: usize = 256;
const RECURSION_DEPTH: u32 = 4;

impl Session {
    pub(super) unsafe fn scene(&self, instances: &[Instance]) -> vk::AccelerationStructureKHR {
        let structures = acceleration_structure::Device::new(&self.gpu.instance, self.device);
        unsafe {
            let place = |instance: &Instance| {
                let info = vk::AccelerationStructureDeviceAddressInfoKHR::default()
                    .acceleration_structure(self.object(instance));
                let device_handle = structures.get_acceleration_structure_device_address(&info);
                let [x, y, z] = instance.translation;
                vk::AccelerationStructureInstanceKHR {
                    transform: vk::TransformMatrixKHR {
                        matrix: [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z],
                    },
                    instance_custom_index_and_mask: vk::Packed24_8::new(instance.custom_index, instance.mask),
                    instance_shader_binding_table_record_offset_and_flags: vk::Packed24_8::new(instance.hit_group, 0),
                    acceleration_structure_reference: vk::AccelerationStructureReferenceKHR { device_handle },
                }
            };
            let placed: Vec<_> = instances.iter().map(place).collect();
            let data = self.build_input(std::slice::from_raw_parts(placed.as_ptr().cast(), size_of_val(&*placed)));
            let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(data);
            let geometry = vk::AccelerationStructureGeometryKHR::default()
                .geometry_type(vk::GeometryTypeKHR::INSTANCES)
                .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
            self.build(vk::AccelerationStructureTypeKHR::TOP_LEVEL, geometry, placed.len())
        }
    }

    unsafe fn object(&self, instance: &Instance) -> vk::AccelerationStructureKHR {
        let flags = match instance.opaque {
            true => vk::GeometryFlagsKHR::OPAQUE,
            false => vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION,
        };
        let mut geometry = vk::AccelerationStructureGeometryKHR::default().flags(flags);
        let primitives = match &instance.geometry {
            Geometry::Triangles(triangles) => {
                geometry.geometry_type = vk::GeometryTypeKHR::TRIANGLES;
                geometry.geometry.triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(unsafe { self.build_input(bytemuck::cast_slice(triangles)) })
                    .vertex_stride(size_of::<[f32; 3]>() as u64)
                    .max_vertex(3 * triangles.len() as u32 - 1)
                    .index_type(vk::IndexType::NONE_KHR);
                triangles.len()
            }
            Geometry::Boxes(boxes) => {
                geometry.geometry_type = vk::GeometryTypeKHR::AABBS;
                geometry.geometry.aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
                    .data(unsafe { self.build_input(bytemuck::cast_slice(boxes)) })
                    .stride(size_of::<vk::AabbPositionsKHR>() as u64);
                boxes.len()
            }
        };
        unsafe { self.build(vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, geometry, primitives) }
    }

    unsafe fn build_input(&self, bytes: &[u8]) -> vk::DeviceOrHostAddressConstKHR {
        let buffer = unsafe { self.buffer(bytes, Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR) };
        vk::DeviceOrHostAddressConstKHR { device_address: buffer.address }
    }

    unsafe fn build(
        &self,
        level: vk::AccelerationStructureTypeKHR,
        geometry: vk::AccelerationStructureGeometryKHR,
        primitives: usize,
    ) -> vk::AccelerationStructureKHR {
        let structures = acceleration_structure::Device::new(&self.gpu.instance, self.device);
        let geometries = [geometry];
        let mut build = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
        if self.gpu.request.features.contains("rayTracingPositionFetch") {
            build.flags = vk::BuildAccelerationStructureFlagsKHR::ALLOW_DATA_ACCESS;
        }
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(primitives as u32);
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
        unsafe {
            structures.get_acceleration_structure_build_sizes(on_device, &build, &[range.primitive_count], &mut sizes);
            let size = sizes.acceleration_structure_size;
            let storage = self.buffer(&vec![0; size as usize], Usage::ACCELERATION_STRUCTURE_STORAGE_KHR);
            let scratch = self.buffer(&vec![0; sizes.build_scratch_size.max(4) as usize], Usage::STORAGE_BUFFER);
            let info = vk::AccelerationStructureCreateInfoKHR::default().ty(level).buffer(storage.handle).size(size);
            let structure = self.check(structures.create_acceleration_structure(&info, None));
            build.dst_acceleration_structure = structure;
            build.scratch_data.device_address = scratch.address;
            self.submit(|commands| structures.cmd_build_acceleration_structures(commands, &[build], &[&[range]]));
            self.defer(move || structures.destroy_acceleration_structure(structure, None));
            structure
        }
    }
}

type Group = vk::RayTracingShaderGroupCreateInfoKHR<'static>;

fn empty_group(ty: GroupType) -> Group {
    let unused = vk::SHADER_UNUSED_KHR;
    Group::default()
        .ty(ty)
        .general_shader(unused)
        .closest_hit_shader(unused)
        .any_hit_shader(unused)
        .intersection_shader(unused)
}

/// A group for each shader of one stage.
fn general_groups(stages: &[vk::PipelineShaderStageCreateInfo], wanted: Stage) -> Vec<Group> {
    let shaders = (0..).zip(stages).filter(|(_, shader)| shader.stage == wanted);
    shaders.map(|(index, _)| empty_group(GroupType::GENERAL).general_shader(index)).collect()
}

fn hit_groups(stages: &[vk::PipelineShaderStageCreateInfo]) -> Vec<Group> {
    let hits = Stage::INTERSECTION_KHR | Stage::ANY_HIT_KHR | Stage::CLOSEST_HIT_KHR;
    let shaders: Vec<_> = (0..).zip(stages).filter(|(_, shader)| hits.contains(shader.stage)).collect();
    let add = |group: Group, &(index, shader): &(u32, &vk::PipelineShaderStageCreateInfo)| match shader.stage {
        Stage::INTERSECTION_KHR => group.intersection_shader(index).ty(GroupType::PROCEDURAL_HIT_GROUP),
        Stage::ANY_HIT_KHR => group.any_hit_shader(index),
        _ => group.closest_hit_shader(index),
    };
    let groups = shaders.split_inclusive(|(_, shader)| shader.stage == Stage::CLOSEST_HIT_KHR);
    groups.map(|shaders| shaders.iter().fold(empty_group(GroupType::TRIANGLES_HIT_GROUP), add)).collect()
}

impl Pass<'_> {
    pub(super) unsafe fn prepare_tracing(
        &self,
        session: &Session,
        uploads: &Uploads,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
        [width, height, depth]: [u32; 3],
    ) -> Prepared<'static> {
        let tracing = ray_tracing_pipeline::Device::new(&session.gpu.instance, session.device);
        let tables = [
            general_groups(stages, Stage::RAYGEN_KHR),
            general_groups(stages, Stage::MISS_KHR),
            hit_groups(stages),
            general_groups(stages, Stage::CALLABLE_KHR),
        ];
        let groups = tables.concat();
        let info = vk::RayTracingPipelineCreateInfoKHR::default().stages(stages).groups(&groups).layout(layout);
        let infos = [info.max_pipeline_ray_recursion_depth(RECURSION_DEPTH)];
        let mut data = bytemuck::cast_slice(&self.shader_record).to_vec();
        data.resize(RECORD_BYTES - HANDLE_BYTES, 0);
        uploads.resolve_addresses(&mut data);
        unsafe {
            let created = tracing.create_ray_tracing_pipelines(Default::default(), Default::default(), &infos, None);
            let pipeline = session.own_pipeline(created);
            let handles = tracing.get_ray_tracing_shader_group_handles(
                pipeline,
                0,
                groups.len() as u32,
                groups.len() * HANDLE_BYTES,
            );
            let records: Vec<_> =
                session.check(handles).chunks(HANDLE_BYTES).flat_map(|handle| [handle, &data].concat()).collect();
            let mut next = session.buffer(&records, Usage::SHADER_BINDING_TABLE_KHR).address;
            let [generation, miss, hit, callable] = tables.map(|table| {
                let size = (table.len() * RECORD_BYTES) as u64;
                let region =
                    vk::StridedDeviceAddressRegionKHR { device_address: next, stride: RECORD_BYTES as u64, size };
                next += size;
                if table.is_empty() { Default::default() } else { region }
            });
            let start = move |commands| {
                tracing.cmd_trace_rays(commands, &generation, &miss, &hit, &callable, width, height, depth)
            };
            Prepared { bind_point: vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline, start: Box::new(start) }
        }
    }
}
