//! The critical section of a fragment shader that has an interlock mode.

/// Waits until no overlapping fragment is in its critical section.
///
/// # Safety
/// Each invocation calls it exactly once, and later calls [`end_invocation_interlock`].
#[inline]
pub unsafe fn begin_invocation_interlock() {
    call!(BeginInvocationInterlockEXT());
}

/// Lets the next overlapping fragment in.
///
/// # Safety
/// Each invocation calls it exactly once, after [`begin_invocation_interlock`].
#[inline]
pub unsafe fn end_invocation_interlock() {
    call!(EndInvocationInterlockEXT());
}
