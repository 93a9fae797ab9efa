//! Run this with `cargo run`, and save `shaders/scene/src/lib.rs`.

mod overlay;
mod renderer;
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::sync::Arc;

use renderer::{Renderer, Result};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

struct App {
    renderer: Option<Renderer>,
    outcome: Result<()>,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let window = events.create_window(Window::default_attributes().with_title(env!("CARGO_PKG_NAME")))?;
        self.renderer = Some(pollster::block_on(Renderer::new(Arc::new(window)))?);
        Ok(())
    }

    fn finish(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        self.renderer = None;
        self.outcome = outcome;
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.renderer.is_none()
            && let Err(error) = self.open(events)
        {
            self.finish(events, Err(error));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.renderer) {
            (WindowEvent::CloseRequested, _) => self.finish(events, Ok(())),
            (WindowEvent::RedrawRequested, Some(renderer)) => {
                if let Err(error) = renderer.frame() {
                    self.finish(events, Err(error));
                }
            }
            _ => {}
        }
    }
}

fn main() -> Result<()> {
    #[cfg(all(feature = "hot-reload", debug_assertions))]
    if let Err(error) = spirv_watch::start!() {
        eprintln!("{error}");
    }
    let mut app = App { renderer: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}
