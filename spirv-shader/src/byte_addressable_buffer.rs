//! Values of any type in a buffer of words.
#![allow(unsafe_code, reason = "a load gives words a type")]

/// A view of words, in which a value of any type can lie at any multiple of four bytes.
///
/// ```
/// use spirv_shader::ByteAddressableBuffer;
/// use spirv_shader::glam::Vec2;
///
/// let mut words = [0; 4];
/// let mut buffer = ByteAddressableBuffer::from_mut_slice(&mut words);
/// unsafe {
///     buffer.store(4, Vec2::new(1.5, 2.5));
///     assert_eq!(buffer.load::<f32>(8), 2.5);
/// }
/// ```
#[repr(transparent)]
pub struct ByteAddressableBuffer<T> {
    /// The words.
    pub data: T,
}

/// A value that is aligned to no more than a word. An unaligned access would be made of bytes.
#[repr(C, packed(4))]
struct WordAligned<T>(T);

#[track_caller]
fn check<T>(words: &[u32], byte_index: u32) {
    assert!(byte_index.is_multiple_of(4), "the byte index {byte_index} is not a multiple of 4");
    let end = byte_index as usize / 4 + const { size_of::<T>().div_ceil(4) };
    assert!(end <= words.len(), "the value at byte {byte_index} does not end within the buffer");
}

macro_rules! loads {
    () => {
        /// The value that starts at `byte_index`.
        ///
        /// # Panics
        /// If the index is not a multiple of 4, or the value does not end within the buffer.
        ///
        /// # Safety
        /// The bytes there are a valid `T`.
        #[track_caller]
        pub unsafe fn load<T>(&self, byte_index: u32) -> T {
            check::<T>(self.data, byte_index);
            unsafe { self.load_unchecked(byte_index) }
        }

        /// [`load`](Self::load) without its checks.
        ///
        /// # Safety
        /// The bytes there are a valid `T`, and `load` would not panic.
        pub unsafe fn load_unchecked<T>(&self, byte_index: u32) -> T {
            unsafe { self.data.as_ptr().add(byte_index as usize / 4).cast::<WordAligned<T>>().read().0 }
        }
    };
}

impl<'a> ByteAddressableBuffer<&'a [u32]> {
    /// A view for loads.
    #[inline]
    pub fn from_slice(data: &'a [u32]) -> Self {
        Self { data }
    }

    loads!();
}

impl<'a> ByteAddressableBuffer<&'a mut [u32]> {
    /// A view for loads and stores.
    #[inline]
    pub fn from_mut_slice(data: &'a mut [u32]) -> Self {
        Self { data }
    }

    /// A view of the same words for loads alone.
    #[inline]
    pub fn as_ref(&self) -> ByteAddressableBuffer<&[u32]> {
        ByteAddressableBuffer { data: self.data }
    }

    loads!();

    /// Writes a value that starts at `byte_index`.
    ///
    /// # Panics
    /// If the index is not a multiple of 4, or the value does not end within the buffer.
    ///
    /// # Safety
    /// Any padding in `T` leaves its bytes undefined, and they are not read as words afterwards.
    #[track_caller]
    pub unsafe fn store<T>(&mut self, byte_index: u32, value: T) {
        check::<T>(self.data, byte_index);
        unsafe { self.store_unchecked(byte_index, value) }
    }

    /// [`store`](Self::store) without its checks.
    ///
    /// # Safety
    /// As for `store`, which would not panic.
    pub unsafe fn store_unchecked<T>(&mut self, byte_index: u32, value: T) {
        let start = unsafe { self.data.as_mut_ptr().add(byte_index as usize / 4) };
        unsafe { start.cast::<WordAligned<T>>().write(WordAligned(value)) }
    }
}
