//! Operations of the device: atomics, barriers, subgroups, derivatives, and those of single stages.
#![allow(unsafe_code, reason = "many instructions have conditions that no type can check")]

mod atomics;
mod barrier;
mod clock;
mod derivative;
mod discard;
mod geometry;
mod interlock;
mod lanes;
mod mesh;
mod rays;
mod subgroup;
mod subgroup_arithmetic;

pub use atomics::*;
pub use barrier::*;
pub use clock::*;
pub use derivative::*;
pub use discard::*;
pub use geometry::*;
pub use interlock::*;
pub use lanes::*;
pub use mesh::*;
pub use rays::*;
pub use subgroup::*;
pub use subgroup_arithmetic::*;
