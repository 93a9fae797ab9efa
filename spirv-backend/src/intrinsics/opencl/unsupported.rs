//! The optional features of OpenCL C that are refused. As imports their functions would fail only on the device.

use crate::diagnostic::fault;
use crate::intrinsics::How::With;
use crate::intrinsics::Pattern::{Anything, More};
use crate::intrinsics::{Intrinsic, signature};

/// Each feature, with the names of its functions. A final `*` stands for any ending.
const FEATURES: [(&str, &[&str]); 3] = [
    (
        "pipes",
        &[
            "__read_pipe*",
            "__write_pipe*",
            "__get_pipe_*",
            "__reserve_read_pipe",
            "__reserve_write_pipe",
            "__commit_read_pipe",
            "__commit_write_pipe",
            "__work_group_reserve_*",
            "__work_group_commit_*",
            "__sub_group_reserve_*",
            "__sub_group_commit_*",
            "is_valid_reserve_id",
        ],
    ),
    (
        "device-side enqueue",
        &[
            "__enqueue_kernel*",
            "__get_kernel_*",
            "ndrange_1D",
            "ndrange_2D",
            "ndrange_3D",
            "get_default_queue",
            "enqueue_marker",
            "create_user_event",
            "set_user_event_status",
            "is_valid_event",
            "retain_event",
            "release_event",
            "capture_event_profiling_info",
        ],
    ),
    ("kernel clocks", &["clock_read_*"]),
];

fn feature(name: &str) -> Option<&'static str> {
    let fits = |pattern: &&str| pattern.strip_suffix('*').map_or(name == *pattern, |start| name.starts_with(start));
    FEATURES.iter().find(|row| row.1.iter().any(fits)).map(|row| row.0)
}

pub fn find(name: &str) -> Option<Intrinsic> {
    let how = With(|_, c| {
        Err(fault!("there is no support for {}, which `{}` needs", feature(c.name).unwrap_or("it"), c.name))
    });
    feature(name).map(|_| Intrinsic { signature: signature(&[More], Anything), how })
}
