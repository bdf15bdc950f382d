//! The dense eigensolver and the mode kernels on an NVIDIA GPU.
//!
//! CUDA's libraries are loaded when they are first needed, so the program runs without them.
//! Every error is a cause in words. Nothing here decides when a GPU is worth using.

// This crate is the boundary with CUDA's C interfaces. Each block gives its reason.
#![allow(unsafe_code)]

mod bank;
mod compiler;
mod eigensolver;
mod fault;
mod gate;
mod gpu;
mod libraries;
mod mixer;
mod nvrtc;

pub use compiler::compile;
pub use gate::Gate;
pub use gpu::Gpu;
pub use libraries::{GpuInfo, Survey, Version, survey};
