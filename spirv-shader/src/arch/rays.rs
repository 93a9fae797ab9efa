//! What the stages of a ray-tracing pipeline can do, besides [tracing](crate::ray_tracing).

/// Offers a hit at the distance `hit`, with the present `hit_attribute`. Returns whether it was accepted.
///
/// # Safety
/// `hit_kind` is at most 127.
#[inline]
pub unsafe fn report_intersection(hit: f32, hit_kind: u32) -> bool {
    call!(ReportIntersectionKHR(hit => f32, hit_kind => u32) -> bool)
}

/// Ends an any-hit shader, and lets the ray go on as if there were no hit.
///
/// # Safety
/// Nothing relies on the destructors, which do not run.
#[inline]
pub unsafe fn ignore_intersection() -> ! {
    terminate!(IgnoreIntersectionKHR())
}

/// Ends an any-hit shader, and takes this hit for the closest.
///
/// # Safety
/// Nothing relies on the destructors, which do not run.
#[inline]
pub unsafe fn terminate_ray() -> ! {
    terminate!(TerminateRayKHR())
}

/// [`execute_callable_at`] with a constant index, in rust-gpu's form.
///
/// # Safety
/// As for that. The callee may write `data`, so no other reference to it is in use.
pub unsafe fn execute_callable<T, const ID: usize>(data: &T) {
    call!(ExecuteCallableKHR(const ID as u32, ptr &raw const *data));
}

/// Runs the callable shader at `index` in the binding table.
///
/// # Safety
/// `data` is the whole of a parameter that has `callable_data` or `incoming_callable_data`, and the callee's has the
/// same type.
pub unsafe fn execute_callable_at<T>(index: u32, data: &mut T) {
    call!(ExecuteCallableKHR(index => u32, ptr &raw mut *data));
}
