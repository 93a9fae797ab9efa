//! Run this with `cargo run`, and save `shaders/scene/src/lib.rs`.

mod renderer;
mod window;
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::sync::Arc;
use std::time::Instant;

use renderer::{Gpu, Renderer, Result};
use spirv_reload::Reloader;

struct App {
    renderer: Renderer,
    reloader: Reloader,
    gpu: Arc<Gpu>,
    started: Instant,
}

impl window::App for App {
    fn new(gpu: Arc<Gpu>) -> Result<Self> {
        let renderer = Renderer::new(gpu.clone(), shaders::pipelines::screen::PIPELINE)?;
        Ok(Self { renderer, reloader: Reloader::new(shaders::RELOAD), gpu, started: Instant::now() })
    }

    fn frame(&mut self) -> Result<()> {
        let update = self.reloader.poll();
        if update.shaders().len() > 0 {
            self.renderer.reload(&self.reloader)?;
        }
        self.renderer.show(self.reloader.problems());

        let size = self.gpu.window.inner_size().cast::<f32>();
        let frame = scene::Frame { seconds: self.started.elapsed().as_secs_f32(), aspect: size.width / size.height };
        self.renderer.draw(bytemuck::bytes_of(&frame))
    }
}

fn main() -> Result<()> {
    #[cfg(all(feature = "hot-reload", debug_assertions))]
    if let Err(error) = spirv_watch::start!() {
        eprintln!("{error}");
    }
    window::run::<App>(env!("CARGO_PKG_NAME"))
}
