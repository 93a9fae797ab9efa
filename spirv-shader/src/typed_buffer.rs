//! [`TypedBuffer`].
#![allow(unsafe_code, reason = "the contents are reached through a handle")]

use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use crate::resource::Contents;

/// One buffer, which dereferences to its contents. An array of these is an array of descriptors.
///
/// ```
/// use spirv_shader::{RuntimeArray, TypedBuffer, spirv};
///
/// #[spirv(fragment)]
/// fn shade(
///     #[spirv(flat)] material: u32,
///     #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] tables: &RuntimeArray<TypedBuffer<[f32]>>,
///     brightness: &mut f32,
/// ) {
///     let table = unsafe { tables.index(material as usize) };
///     *brightness = table.iter().sum();
/// }
/// ```
#[repr(transparent)]
pub struct TypedBuffer<T: ?Sized> {
    handle: u32,
    contents: PhantomData<T>,
}

// A `TypedBuffer` comes only from a descriptor that was made for its contents.
macro_rules! dereference {
    ($($contents:ty: $is_array:literal),*) => {$(
        impl<T> Deref for TypedBuffer<$contents> {
            type Target = $contents;

            fn deref(&self) -> &$contents {
                unsafe { &*<$contents as Contents<$is_array>>::locate(self.handle) }
            }
        }

        impl<T> DerefMut for TypedBuffer<$contents> {
            fn deref_mut(&mut self) -> &mut $contents {
                unsafe { &mut *<$contents as Contents<$is_array>>::locate(self.handle) }
            }
        }
    )*};
}

dereference!(T: false, [T]: true);
