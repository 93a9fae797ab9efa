//! Recompiles an app's shaders as they are saved, inside the app. `spirv-reload` then hands them over.
//!
//! ```toml
//! [features]
//! default = ["hot-reload"]
//! hot-reload = ["dep:spirv-watch"]
//!
//! [dependencies]
//! spirv-watch = { version = "0.1", default-features = false, optional = true }
//! ```
//!
//! ```ignore
//! #[cfg(all(feature = "hot-reload", debug_assertions))]
//! spirv_watch::start!()?;
//! ```
//!
//! The program `spirv-watch` does the same from outside.

mod changes;
mod console;
mod folder;
mod in_app;
mod package;
mod session;
mod watcher;

pub use in_app::{Error, ErrorKind, start};

/// Watches every shader folder that this package's build script compiles: see [`start`](fn@start).
#[macro_export]
macro_rules! start {
    () => {
        $crate::start(::core::env!("CARGO_MANIFEST_DIR"), ::core::env!("OUT_DIR"))
    };
}

/// What the program `spirv-watch` needs. It may change in any release.
#[doc(hidden)]
pub mod program {
    pub use crate::changes::Stop;
    pub use crate::console::{Console, Event, Format};
    pub use crate::folder::Folder;
    pub use crate::watcher::{Ending, Mode, Watcher};
}
