//! One pass's use of a device: the objects that it makes, and the commands that it submits.

use std::cell::RefCell;

use ash::prelude::VkResult;
use ash::vk;

use super::device::{Gpu, Request};

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

pub struct Session {
    pub gpu: &'static Gpu,
    pub device: &'static ash::Device,
    clean_ups: RefCell<Vec<Box<dyn FnOnce()>>>,
}

/// A buffer that the host can read and write.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    pub bytes: *mut [u8],
    /// Zero on a device without addresses.
    pub address: u64,
}

impl Session {
    pub fn new(request: Request) -> Self {
        let gpu = Gpu::borrow(request);
        Self { gpu, device: &gpu.device, clean_ups: RefCell::default() }
    }

    /// Destroys everything, and returns what the shaders printed. A session that panics keeps its device instead.
    pub fn finish(self) -> Vec<String> {
        self.clean_ups.take().into_iter().rev().for_each(|clean_up| clean_up());
        self.check(Ok(()));
        let printed = std::mem::take(&mut self.gpu.messages.lock().unwrap().printed);
        self.gpu.give_back();
        printed
    }

    /// Fails if the call did, or if the layer has complained.
    pub fn check<T>(&self, result: VkResult<T>) -> T {
        let complaints = std::mem::take(&mut self.gpu.messages.lock().unwrap().complaints);
        assert!(
            complaints.is_empty(),
            "the validation layer says:\n{}\nwith {:?}",
            complaints.join("\n"),
            self.gpu.request
        );
        result.unwrap()
    }

    pub fn defer(&self, clean_up: impl FnOnce() + 'static) {
        self.clean_ups.borrow_mut().push(Box::new(clean_up));
    }

    /// Takes a new object, which lasts as long as the session.
    pub unsafe fn own<T: Copy + 'static>(&self, created: VkResult<T>, destroy: Destroy<T>) -> T {
        let object = self.check(created);
        let device = self.device;
        self.defer(move || unsafe { destroy(device, object, None) });
        object
    }

    pub unsafe fn own_pipeline(
        &self,
        created: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> vk::Pipeline {
        let pipeline = created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error);
        unsafe { self.own(pipeline, ash::Device::destroy_pipeline) }
    }

    /// Records commands, runs them after all earlier ones, and waits until the host can see their results.
    pub unsafe fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
        let device = self.device;
        let everything = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
        unsafe {
            let pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None);
            let pool = self.own(pool, ash::Device::destroy_command_pool);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let buffers = self.check(device.allocate_command_buffers(&info));
            self.check(device.begin_command_buffer(buffers[0], &vk::CommandBufferBeginInfo::default()));
            record(buffers[0]);
            let later = Stage::ALL_COMMANDS | Stage::HOST;
            device.cmd_pipeline_barrier(
                buffers[0],
                Stage::ALL_COMMANDS,
                later,
                Default::default(),
                &[everything],
                &[],
                &[],
            );
            self.check(device.end_command_buffer(buffers[0]));
            let queue = device.get_device_queue(0, 0);
            self.check(device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&buffers)],
                vk::Fence::null(),
            ));
            self.check(device.queue_wait_idle(queue));
        }
    }

    fn has_addresses(&self) -> bool {
        self.gpu.request.features.contains("bufferDeviceAddress")
    }

    /// Lavapipe has one type of memory, which the host can see.
    pub unsafe fn allocate(&self, size: u64) -> (vk::DeviceMemory, *mut u8) {
        let mut flags = vk::MemoryAllocateFlagsInfo::default();
        if self.has_addresses() {
            flags.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
        }
        let info = vk::MemoryAllocateInfo::default().allocation_size(size).push_next(&mut flags);
        unsafe {
            let memory = self.own(self.device.allocate_memory(&info, None), ash::Device::free_memory);
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty());
            (memory, self.check(mapped).cast())
        }
    }

    pub unsafe fn buffer(&self, contents: &[u8], mut usage: vk::BufferUsageFlags) -> Buffer {
        let device = self.device;
        if self.has_addresses() {
            usage |= vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        }
        let info = vk::BufferCreateInfo::default().size(contents.len() as u64).usage(usage);
        unsafe {
            let handle = self.own(device.create_buffer(&info, None), ash::Device::destroy_buffer);
            let (memory, mapped) = self.allocate(device.get_buffer_memory_requirements(handle).size);
            self.check(device.bind_buffer_memory(handle, memory, 0));
            mapped.copy_from(contents.as_ptr(), contents.len());
            let address = if self.has_addresses() { self.address(handle) } else { 0 };
            Buffer { handle, bytes: std::ptr::slice_from_raw_parts_mut(mapped, contents.len()), address }
        }
    }

    unsafe fn address(&self, buffer: vk::Buffer) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
        if self.gpu.request.vulkan_minor >= 2 {
            return unsafe { self.device.get_buffer_device_address(&info) };
        }
        let extension = ash::khr::buffer_device_address::Device::new(&self.gpu.instance, self.device);
        unsafe { extension.get_buffer_device_address(&info) }
    }
}
