//! Opens a window and calls a function for every frame.

use std::sync::Arc;

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::renderer::{Gpu, Result};

pub trait App: Sized {
    fn new(gpu: Arc<Gpu>) -> Result<Self>;
    fn frame(&mut self) -> Result<()>;
}

/// Returns when the window is closed, or at the first error.
pub fn run<A: App>(title: &str) -> Result<()> {
    let mut handler = Handler::<A> { title, running: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut handler)?;
    handler.outcome
}

struct Handler<'a, A> {
    title: &'a str,
    running: Option<(A, Arc<Gpu>)>,
    outcome: Result<()>,
}

impl<A: App> Handler<'_, A> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes =
            Window::default_attributes().with_title(self.title).with_inner_size(LogicalSize::new(960, 540));
        let gpu = Gpu::new(events.create_window(attributes)?)?;
        gpu.window.request_redraw();
        self.running = Some((A::new(gpu.clone())?, gpu));
        Ok(())
    }

    fn finish(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        self.running = None;
        self.outcome = outcome;
        events.exit();
    }
}

impl<A: App> ApplicationHandler for Handler<'_, A> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.running.is_none()
            && let Err(error) = self.open(events)
        {
            self.finish(events, Err(error));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.running) {
            (WindowEvent::CloseRequested, _) => self.finish(events, Ok(())),
            (WindowEvent::RedrawRequested, Some((app, gpu))) => match app.frame() {
                Ok(()) => gpu.window.request_redraw(),
                Err(error) => self.finish(events, Err(error)),
            },
            _ => {}
        }
    }
}
