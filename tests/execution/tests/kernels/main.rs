//! OpenCL kernels, executed on PoCL.

mod front_ends;
mod images;
mod language;
mod library;
mod properties;
mod values;
mod work_groups;
