//! The product as its users meet it. One binary, so that the tests share one build of the programs and of each crate.
//!
//! Run it through `scripts/test`, which installs the tools.

mod cache;
mod cargo;
mod clang;
mod crates;
mod distribution;
mod folders;
mod front_ends;
mod generated;
mod llc;
mod one_command;
mod ownership;
mod pipelines;
mod random;
mod reload;
mod support;
mod unruly;
mod variants;
mod watcher;
mod wgpu;
mod window;
