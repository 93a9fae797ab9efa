//! Run this with `cargo run`, and save `shaders/colour.ll`.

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
    started: Instant,
}

impl window::App for App {
    fn new(gpu: Arc<Gpu>) -> Result<Self> {
        let renderer = Renderer::new(gpu, shaders::pipelines::screen::PIPELINE)?;
        Ok(Self { renderer, reloader: Reloader::new(shaders::RELOAD), started: Instant::now() })
    }

    fn frame(&mut self) -> Result<()> {
        let update = self.reloader.poll();
        if update.shaders().len() > 0 {
            self.renderer.reload(&self.reloader)?;
        }
        self.renderer.show(self.reloader.problems());
        self.renderer.draw(&self.started.elapsed().as_secs_f32().to_ne_bytes())
    }
}

fn main() -> Result<()> {
    #[cfg(all(feature = "hot-reload", debug_assertions))]
    if let Err(error) = spirv_watch::start!() {
        eprintln!("{error}");
    }
    window::run::<App>(env!("CARGO_PKG_NAME"))
}
