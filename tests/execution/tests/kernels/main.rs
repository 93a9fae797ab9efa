//! OpenCL kernels, executed on PoCL.

mod images;
mod language;
mod library;
mod work_groups;
