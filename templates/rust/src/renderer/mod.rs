//! Draws one triangle over a whole window, and swaps its pipeline without missing a frame.
//!
//! The `unsafe` blocks here and below are Vulkan calls.

mod gpu;
mod pipeline;
mod swapchain;

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use ash::prelude::VkResult;
use ash::vk;
use spirv_reload::{Problem, Reloader, overlay};

pub use self::gpu::Gpu;
use self::pipeline::Pipeline;
use self::swapchain::{Swapchain, Target, WHOLE_IMAGE};
use crate::shaders::{self, AshLayout, AshStages};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FRAMES_IN_FLIGHT: u32 = 2;

struct Frame {
    commands: vk::CommandBuffer,
    acquired: vk::Semaphore,
    finished: vk::Fence,
    /// The pipeline that `commands` use. Holding it here keeps a replaced one alive until the fence has signalled.
    pipeline: Option<Rc<Pipeline>>,
}

pub struct Renderer {
    gpu: Arc<Gpu>,
    declared: shaders::Pipeline,
    pub layout: AshLayout,
    /// They are bound from set 0 on, and must outlive the renderer.
    pub sets: Vec<vk::DescriptorSet>,
    pipeline: Rc<Pipeline>,
    /// Pipelines that other threads are creating, oldest first.
    pending: VecDeque<JoinHandle<VkResult<Pipeline>>>,
    pool: vk::CommandPool,
    frames: Vec<Frame>,
    swapchain: Option<Swapchain>,
    problems: Vec<Problem>,
}

impl Renderer {
    pub fn new(gpu: Arc<Gpu>, declared: shaders::Pipeline) -> Result<Self> {
        unsafe {
            let layout = AshLayout::new(&gpu.device, &declared.layout, 1)?;
            let stages = AshStages::new(&gpu.device, &declared)?;
            let pipeline = Rc::new(Pipeline::new(gpu.clone(), layout.pipeline_layout, stages)?);

            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
                .queue_family_index(gpu.family);
            let pool = gpu.device.create_command_pool(&info, None)?;
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(FRAMES_IN_FLIGHT);
            let mut frames = Vec::new();
            for commands in gpu.device.allocate_command_buffers(&info)? {
                let acquired = gpu.device.create_semaphore(&Default::default(), None)?;
                let finished = gpu
                    .device
                    .create_fence(&vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED), None)?;
                frames.push(Frame { commands, acquired, finished, pipeline: None });
            }
            Ok(Self {
                gpu,
                declared,
                layout,
                sets: Vec::new(),
                pipeline,
                pending: VecDeque::new(),
                pool,
                frames,
                swapchain: None,
                problems: Vec::new(),
            })
        }
    }

    /// Starts a pipeline from the newest shaders. Frames go on with the old one until it is ready.
    pub fn reload(&mut self, reloader: &Reloader) -> Result<()> {
        let stages = unsafe { AshStages::with_words(&self.gpu.device, &self.declared, |name| reloader.words(name))? };
        let gpu = self.gpu.clone();
        let layout = self.layout.pipeline_layout;
        self.pending.push_back(thread::spawn(move || Pipeline::new(gpu, layout, stages)));
        Ok(())
    }

    /// Writes these over the picture from now on.
    pub fn show(&mut self, problems: &[Problem]) {
        self.problems = problems.to_vec();
    }

    fn adopt_finished_pipelines(&mut self) {
        while self.pending.front().is_some_and(JoinHandle::is_finished) {
            match self.pending.pop_front().and_then(|thread| thread.join().ok()) {
                Some(Ok(pipeline)) => self.pipeline = Rc::new(pipeline),
                Some(Err(error)) => eprintln!("the driver refused the new shaders: {error}"),
                None => {}
            }
        }
    }

    pub fn draw(&mut self, push_constants: &[u8]) -> Result<()> {
        self.adopt_finished_pipelines();
        let size = self.gpu.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        let fitting = self.swapchain.take().filter(|swapchain| swapchain.window_size == size);
        let swapchain = fitting.map_or_else(|| Swapchain::new(&self.gpu, size), Ok)?;
        match self.draw_to(&swapchain, push_constants) {
            Ok(false) => self.swapchain = Some(swapchain),
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Returns whether the swapchain no longer suits the window.
    fn draw_to(&mut self, swapchain: &Swapchain, push_constants: &[u8]) -> VkResult<bool> {
        let Gpu { device, swapchains, queue, window, .. } = &*self.gpu;
        self.frames.rotate_left(1);
        let Frame { commands, acquired, finished, .. } = self.frames[0];
        unsafe {
            device.wait_for_fences(&[finished], true, u64::MAX)?;
            let (index, _) = swapchains.acquire_next_image(swapchain.handle, u64::MAX, acquired, vk::Fence::null())?;
            let target = &swapchain.targets[index as usize];
            self.record(commands, target, swapchain.extent, push_constants)?;
            self.frames[0].pipeline = Some(self.pipeline.clone());

            let acquired = [acquired];
            let commands = [commands];
            let drawn = [target.drawn];
            let submit = vk::SubmitInfo::default()
                .wait_semaphores(&acquired)
                .wait_dst_stage_mask(&[vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT])
                .command_buffers(&commands)
                .signal_semaphores(&drawn);
            device.reset_fences(&[finished])?;
            device.queue_submit(*queue, &[submit], finished)?;

            let handles = [swapchain.handle];
            let indices = [index];
            window.pre_present_notify();
            let present =
                vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&handles).image_indices(&indices);
            swapchains.queue_present(*queue, &present)
        }
    }

    fn record(&self, commands: vk::CommandBuffer, target: &Target, extent: vk::Extent2D, push: &[u8]) -> VkResult<()> {
        let device = &self.gpu.device;
        let output = vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;
        let write = vk::AccessFlags2::COLOR_ATTACHMENT_WRITE;
        let drawable = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
        let barrier = vk::ImageMemoryBarrier2::default()
            .image(target.image)
            .subresource_range(WHOLE_IMAGE)
            .src_stage_mask(output)
            .dst_stage_mask(output);
        let before = [barrier.dst_access_mask(write).new_layout(drawable)];
        let after = [barrier.src_access_mask(write).old_layout(drawable).new_layout(vk::ImageLayout::PRESENT_SRC_KHR)];
        let attachments = [vk::RenderingAttachmentInfo::default()
            .image_view(target.view)
            .image_layout(drawable)
            .load_op(vk::AttachmentLoadOp::DONT_CARE)
            .store_op(vk::AttachmentStoreOp::STORE)];
        let rendering =
            vk::RenderingInfo::default().render_area(extent.into()).layer_count(1).color_attachments(&attachments);
        let viewport = vk::Viewport::default().width(extent.width as f32).height(extent.height as f32).max_depth(1.0);
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        let AshLayout { pipeline_layout, push_constant_stages, .. } = self.layout;
        unsafe {
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&before));
            device.cmd_begin_rendering(commands, &rendering);
            device.cmd_bind_pipeline(commands, graphics, self.pipeline.handle);
            if !self.sets.is_empty() {
                device.cmd_bind_descriptor_sets(commands, graphics, pipeline_layout, 0, &self.sets, &[]);
            }
            if !push_constant_stages.is_empty() {
                device.cmd_push_constants(commands, pipeline_layout, push_constant_stages, 0, push);
            }
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[extent.into()]);
            device.cmd_draw(commands, 3, 1, 0, 0);
            self.record_problems(commands, extent);
            device.cmd_end_rendering(commands);
            device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&after));
            device.end_command_buffer(commands)
        }
    }

    fn record_problems(&self, commands: vk::CommandBuffer, extent: vk::Extent2D) {
        for layer in overlay::layers(&self.problems, extent.width, extent.height) {
            let colour = vk::ClearAttachment::default()
                .aspect_mask(vk::ImageAspectFlags::COLOR)
                .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32: layer.colour } });
            let rectangles: Vec<_> = layer.rectangles.iter().map(clear_rect).collect();
            unsafe { self.gpu.device.cmd_clear_attachments(commands, &[colour], &rectangles) };
        }
    }
}

fn clear_rect(&overlay::Rectangle { x, y, width, height }: &overlay::Rectangle) -> vk::ClearRect {
    let offset = vk::Offset2D { x: x as i32, y: y as i32 };
    vk::ClearRect::default().rect(vk::Rect2D { offset, extent: vk::Extent2D { width, height } }).layer_count(1)
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.pending.drain(..).for_each(|thread| drop(thread.join()));
        let device = &self.gpu.device;
        unsafe {
            let _ = device.device_wait_idle();
            for frame in &self.frames {
                device.destroy_semaphore(frame.acquired, None);
                device.destroy_fence(frame.finished, None);
            }
            device.destroy_command_pool(self.pool, None);
            self.layout.destroy(device);
        }
    }
}
