//! HLSL through the built-in front end, run and compared with what its documentation says.

mod buffers;
mod intrinsics;
mod invocations;
mod lanes;
mod language;
mod matrices;
mod stages;
mod support;
mod textures;
