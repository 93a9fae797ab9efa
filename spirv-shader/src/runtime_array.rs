//! [`RuntimeArray`].
#![allow(unsafe_code, reason = "the length is unknown, so no index can be checked")]

/// An array whose length the shader does not know: of descriptors, or of the elements in a storage buffer.
///
/// Only an entry point's parameter can give one. For a buffer, a slice does the same and checks its indices.
#[repr(transparent)]
pub struct RuntimeArray<T> {
    elements: [T; 0],
}

impl<T> RuntimeArray<T> {
    /// The element at `index`, which may differ between invocations.
    ///
    /// # Safety
    /// The app has bound more than `index` elements.
    pub unsafe fn index(&self, index: usize) -> &T {
        unsafe { &*(&raw const self.elements as *const T).add(index) }
    }

    /// The element at `index`, to be written.
    ///
    /// # Safety
    /// The app has bound more than `index` elements.
    pub unsafe fn index_mut(&mut self, index: usize) -> &mut T {
        unsafe { &mut *(&raw mut self.elements as *mut T).add(index) }
    }
}
