//! Northern lights in a window. Run it, and edit a shader.

// The window and the pipeline swap are the hot-reload template's.
#[path = "../../../templates/hot-reload/src/renderer/mod.rs"]
mod renderer;
mod uniform;
#[path = "../../../templates/hot-reload/src/window.rs"]
mod window;
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::sync::Arc;
use std::time::Instant;

use renderer::{Gpu, Renderer, Result};
use shaders::{aurora_frag, screen_vert};
use spirv_reload::Reloader;
use uniform::Uniform;

const TITLE: &str = "Aurora";

const PALETTE: aurora_frag::Palette = aurora_frag::Palette {
    lower_glow: [0.03, 1.0, 0.3, 1.0],
    upper_glow: [0.45, 0.06, 0.9, 1.0],
    night: [0.003, 0.007, 0.02, 1.0],
};

struct Aurora {
    /// Dropped first: it waits for the frames that read the palette.
    renderer: Renderer,
    _palette: Uniform,
    reloader: Reloader,
    gpu: Arc<Gpu>,
    started: Instant,
}

impl window::App for Aurora {
    fn new(gpu: Arc<Gpu>) -> Result<Self> {
        let mut renderer = Renderer::new(gpu.clone(), shaders::pipelines::aurora::PIPELINE)?;
        let descriptor = aurora_frag::descriptors::PALETTE;
        let palette = Uniform::new(gpu.clone(), &renderer.layout, descriptor, bytemuck::bytes_of(&PALETTE))?;
        renderer.sets = vec![palette.set];
        let reloader = Reloader::new(shaders::RELOAD);
        Ok(Self { renderer, _palette: palette, reloader, gpu, started: Instant::now() })
    }

    fn frame(&mut self) -> Result<()> {
        let update = self.reloader.poll();
        update.shaders().for_each(|(name, _)| eprintln!("reloaded {name}"));
        if update.changed(screen_vert::NAME) || update.changed(aurora_frag::NAME) {
            self.renderer.reload(&self.reloader)?;
        }
        self.renderer.show(self.reloader.problems());

        let size = self.gpu.window.inner_size().cast::<f32>();
        let seconds = self.started.elapsed().as_secs_f32();
        let aspect = size.width / size.height;
        self.renderer.draw(bytemuck::bytes_of(&aurora_frag::Frame { field0: seconds, field1: aspect }))
    }
}

fn main() -> Result<()> {
    #[cfg(all(feature = "hot-reload", debug_assertions))]
    if let Err(error) = spirv_watch::start!() {
        eprintln!("{error}");
    }
    window::run::<Aurora>(TITLE)
}
