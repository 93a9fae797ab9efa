//! Ways to drop a fragment.

/// Drops the fragment and ends the invocation. Its neighbours' derivatives are undefined from then on.
#[doc(alias = "discard")]
#[inline]
pub fn kill() -> ! {
    terminate!(Kill())
}

/// Drops the fragment, but keeps running so that its neighbours have derivatives. Later writes have no effect.
#[inline]
pub fn demote_to_helper_invocation() {
    call!(DemoteToHelperInvocation());
}

/// Whether this invocation runs only for its neighbours' sake, from its start or since it was demoted.
#[inline]
pub fn is_helper_invocation() -> bool {
    call!(IsHelperInvocationEXT() -> bool)
}
