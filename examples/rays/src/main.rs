//! A ray-traced scene in a window. Run it, and edit `shaders/tracer/src/light.rs`.

mod memory;
// The window and the pipeline swap are the hot-reload template's.
#[path = "../../../templates/hot-reload/src/renderer/mod.rs"]
mod renderer;
mod scene;
mod structures;
#[path = "../../../templates/hot-reload/src/window.rs"]
mod window;
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::sync::Arc;
use std::time::Instant;

use memory::Memory;
use renderer::{Gpu, Renderer, Result};
use spirv_reload::Reloader;
use spirv_shader::glam::vec2;
use tracer::{Frame, Scene};

struct Rays {
    /// Dropped first: it waits for the frames that read the memory.
    renderer: Renderer,
    memory: Memory,
    scene: Scene,
    reloader: Reloader,
    started: Instant,
}

impl window::App for Rays {
    fn new(gpu: Arc<Gpu>) -> Result<Self> {
        let mut memory = Memory::new(gpu.clone())?;
        let scene = scene::build(&mut memory)?;
        let renderer = Renderer::new(gpu, shaders::pipelines::rays::PIPELINE)?;
        Ok(Self { renderer, memory, scene, reloader: Reloader::new(shaders::RELOAD), started: Instant::now() })
    }

    fn frame(&mut self) -> Result<()> {
        if self.reloader.poll().shaders().len() > 0 {
            self.renderer.reload(&self.reloader)?;
        }
        self.renderer.show(self.reloader.problems());

        let size = self.memory.gpu.window.inner_size().cast::<f32>();
        let seconds = self.started.elapsed().as_secs_f32();
        let frame = Frame { scene: self.scene, size: vec2(size.width, size.height), seconds, exposure: 1.2 };
        self.renderer.draw(bytemuck::bytes_of(&frame))
    }
}

fn main() -> Result<()> {
    #[cfg(all(feature = "hot-reload", debug_assertions))]
    if let Err(error) = spirv_watch::start!() {
        eprintln!("{error}");
    }
    window::run::<Rays>("Rays")
}
