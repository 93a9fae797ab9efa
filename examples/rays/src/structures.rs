//! Acceleration structures.

use ash::vk::{self, AccelerationStructureGeometryDataKHR as Data, AccelerationStructureTypeKHR as Level};
use spirv_shader::DevicePtr;
use spirv_shader::glam::{Affine3A, Mat4, Vec3};
use tracer::Triangle;

use crate::memory::Memory;
use crate::renderer::{Gpu, Result};

#[derive(Clone, Copy)]
pub struct Structure {
    pub address: vk::DeviceAddress,
}

impl Structure {
    pub fn at(self, transform: Affine3A) -> vk::AccelerationStructureInstanceKHR {
        let rows = Mat4::from(transform).transpose().to_cols_array();
        vk::AccelerationStructureInstanceKHR {
            transform: vk::TransformMatrixKHR { matrix: std::array::from_fn(|index| rows[index]) },
            instance_custom_index_and_mask: vk::Packed24_8::new(0, 0xff),
            instance_shader_binding_table_record_offset_and_flags: vk::Packed24_8::new(0, 0),
            acceleration_structure_reference: vk::AccelerationStructureReferenceKHR { device_handle: self.address },
        }
    }
}

fn input<T>(pointer: DevicePtr<T>) -> vk::DeviceOrHostAddressConstKHR {
    vk::DeviceOrHostAddressConstKHR { device_address: pointer.addr() }
}

pub fn triangles(memory: &mut Memory, first: DevicePtr<Triangle>, count: usize) -> Result<Structure> {
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(input(first))
        .vertex_stride(size_of::<Vec3>() as u64)
        .max_vertex(3 * count as u32 - 1)
        .index_type(vk::IndexType::NONE_KHR);
    build(memory, Level::BOTTOM_LEVEL, vk::GeometryTypeKHR::TRIANGLES, Data { triangles }, count)
}

pub fn unit_box(memory: &mut Memory) -> Result<Structure> {
    let corners = memory.upload(&[Vec3::NEG_ONE, Vec3::ONE])?;
    let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(input(corners));
    let aabbs = aabbs.stride(size_of::<vk::AabbPositionsKHR>() as u64);
    build(memory, Level::BOTTOM_LEVEL, vk::GeometryTypeKHR::AABBS, Data { aabbs }, 1)
}

pub fn instances(memory: &mut Memory, all: &[vk::AccelerationStructureInstanceKHR]) -> Result<Structure> {
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(input(memory.upload(all)?));
    build(memory, Level::TOP_LEVEL, vk::GeometryTypeKHR::INSTANCES, Data { instances }, all.len())
}

fn build(memory: &mut Memory, level: Level, kind: vk::GeometryTypeKHR, data: Data, count: usize) -> Result<Structure> {
    let geometry = vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data);
    let geometries = [geometry.flags(vk::GeometryFlagsKHR::OPAQUE)];
    let mut build = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
    let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count as u32);
    let extension = memory.extension.clone();
    unsafe {
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
        extension.get_acceleration_structure_build_sizes(on_device, &build, &[range.primitive_count], &mut sizes);
        let size = sizes.acceleration_structure_size;
        let info = vk::AccelerationStructureCreateInfoKHR::default().ty(level).buffer(memory.buffer).size(size);
        let structure = extension.create_acceleration_structure(&info.offset(memory.reserve(size)?), None)?;
        memory.structures.push(structure);
        build.dst_acceleration_structure = structure;
        build.scratch_data.device_address = memory.address + memory.reserve(sizes.build_scratch_size)?;
        run(&memory.gpu, |commands| extension.cmd_build_acceleration_structures(commands, &[build], &[&[range]]))?;
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(structure);
        Ok(Structure { address: extension.get_acceleration_structure_device_address(&info) })
    }
}

/// Runs some commands, and shows what they wrote to all later ones.
fn run(gpu: &Gpu, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
    let device = &gpu.device;
    let barriers = [vk::MemoryBarrier2::default()
        .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
        .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        .dst_access_mask(vk::AccessFlags2::MEMORY_READ)];
    unsafe {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.family);
        let pool = device.create_command_pool(&info, None)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info)?[0];
        device.begin_command_buffer(commands, &Default::default())?;
        record(commands);
        device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&barriers));
        device.end_command_buffer(commands)?;
        device.queue_submit(gpu.queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
        device.queue_wait_idle(gpu.queue)?;
        device.destroy_command_pool(pool, None);
    }
    Ok(())
}
