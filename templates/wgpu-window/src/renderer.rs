//! Draws a turning triangle, and takes its shaders anew when they are saved.

use std::sync::Arc;
use std::time::Instant;

use spirv_reload::Reloader;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use winit::window::Window;

use crate::shaders::pipelines::overlay;
use crate::shaders::pipelines::triangle::{self, Vertex};
use crate::shaders::scene::place::{Frame, descriptors};
use crate::shaders::{self, Pipeline, WgpuLayout, WgpuStages};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const VERTICES: [Vertex; 3] = [
    Vertex { corner: [0.0, 0.9], colour: [1.0, 0.0, 0.0] },
    Vertex { corner: [-0.78, -0.45], colour: [0.0, 1.0, 0.0] },
    Vertex { corner: [0.78, -0.45], colour: [0.0, 0.0, 1.0] },
];

pub struct Renderer {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: WgpuLayout,
    pipeline: wgpu::RenderPipeline,
    overlay: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    uniforms: wgpu::Buffer,
    group: wgpu::BindGroup,
    reloader: Reloader,
    started: Instant,
}

impl Renderer {
    pub async fn new(window: Arc<Window>) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        if let lacking @ [_, ..] = &triangle::REQUIREMENTS.wgpu_lacking(adapter.features())[..] {
            return Err(format!("{} lacks {}", adapter.get_info().name, lacking.join(", ")).into());
        }
        let (device, queue) = adapter
            .request_device(&wgpu::DeviceDescriptor {
                required_features: triangle::REQUIREMENTS.for_wgpu(),
                required_limits: adapter.limits(),
                ..Default::default()
            })
            .await?;
        // The first frame gives it a size.
        let configuration = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot present")?;

        let layout = WgpuLayout::new(&device, &triangle::LAYOUT, 1)?;
        let reloader = Reloader::new(shaders::RELOAD);
        let pipeline = create_pipeline(&device, &triangle::PIPELINE, &layout, configuration.format, &reloader)?;
        let overlay_layout = WgpuLayout::new(&device, &overlay::LAYOUT, 1)?;
        let overlay = create_pipeline(&device, &overlay::PIPELINE, &overlay_layout, configuration.format, &reloader)?;
        let buffer =
            |contents, usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        let vertices = buffer(bytemuck::bytes_of(&VERTICES), wgpu::BufferUsages::VERTEX);
        let uniforms =
            buffer(bytemuck::bytes_of(&Frame::ZERO), wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout.bind_group_layouts[0],
            entries: &[wgpu::BindGroupEntry {
                binding: descriptors::FRAME.binding,
                resource: uniforms.as_entire_binding(),
            }],
        });
        window.request_redraw();
        let started = Instant::now();
        Ok(Self {
            window,
            surface,
            configuration,
            device,
            queue,
            layout,
            pipeline,
            overlay,
            vertices,
            uniforms,
            group,
            reloader,
            started,
        })
    }

    pub fn frame(&mut self) -> Result<()> {
        self.window.request_redraw();
        if self.reloader.poll().shaders().len() > 0 {
            self.reload()?;
        }
        let Some(target) = self.next_target()? else { return Ok(()) };
        let aspect = self.configuration.width as f32 / self.configuration.height as f32;
        let frame = Frame { seconds: self.started.elapsed().as_secs_f32(), aspect };
        self.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&frame));
        self.queue.submit([self.record(&target.texture.create_view(&Default::default()))]);
        self.queue.present(target);
        Ok(())
    }

    /// Keeps the old pipeline if wgpu refuses the new one.
    fn reload(&mut self) -> Result<()> {
        let format = self.configuration.format;
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let pipeline = create_pipeline(&self.device, &triangle::PIPELINE, &self.layout, format, &self.reloader)?;
        match pollster::block_on(scope.pop()) {
            Some(error) => eprintln!("{error}"),
            None => self.pipeline = pipeline,
        }
        Ok(())
    }

    /// `None` if there is nothing to draw on just now.
    fn next_target(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        use wgpu::CurrentSurfaceTexture as Current;
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(None);
        }
        if (size.width, size.height) != (self.configuration.width, self.configuration.height) {
            self.configuration.width = size.width;
            self.configuration.height = size.height;
            self.surface.configure(&self.device, &self.configuration);
        }
        match self.surface.get_current_texture() {
            Current::Success(target) | Current::Suboptimal(target) => return Ok(Some(target)),
            Current::Outdated => self.surface.configure(&self.device, &self.configuration),
            Current::Timeout | Current::Occluded => {}
            Current::Lost | Current::Validation => return Err("the window can no longer be drawn in".into()),
        }
        Ok(None)
    }

    fn record(&self, view: &wgpu::TextureView) -> wgpu::CommandBuffer {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let colour =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..3, 0..1);
        self.record_problems(&mut pass);
        drop(pass);
        encoder.finish()
    }

    fn record_problems(&self, pass: &mut wgpu::RenderPass) {
        let wgpu::SurfaceConfiguration { width, height, .. } = self.configuration;
        let vertices = crate::overlay::vertices(self.reloader.problems(), width, height);
        if vertices.is_empty() {
            return;
        }
        let contents = bytemuck::cast_slice(&vertices);
        let descriptor = BufferInitDescriptor { label: None, contents, usage: wgpu::BufferUsages::VERTEX };
        pass.set_pipeline(&self.overlay);
        pass.set_vertex_buffer(0, self.device.create_buffer_init(&descriptor).slice(..));
        pass.draw(0..vertices.len() as u32, 0..1);
    }
}

fn create_pipeline(
    device: &wgpu::Device,
    pipeline: &Pipeline,
    layout: &WgpuLayout,
    format: wgpu::TextureFormat,
    reloader: &Reloader,
) -> Result<wgpu::RenderPipeline> {
    let stages = WgpuStages::with_words(device, pipeline, |name| reloader.words(name))?;
    Ok(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(pipeline.name),
        layout: Some(&layout.pipeline_layout),
        vertex: stages.vertex(&stages.vertex_buffers()).ok_or("the pipeline has no vertex shader")?,
        fragment: stages.fragment(&[Some(format.into())]),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    }))
}
