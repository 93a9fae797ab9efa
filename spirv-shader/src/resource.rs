//! Descriptors, and the way from a descriptor to the reference that an entry point takes.
#![allow(missing_docs, reason = "only macros use it")]
#![allow(unsafe_code, reason = "handles and buffers come from foreign functions")]

use crate::operand::Operand;
use crate::{RuntimeArray, TypedBuffer};

/// Declares functions that the compiler defines, and that panic on the host.
macro_rules! compiler_functions {
    ($($symbol:literal fn $name:ident($parameter:ident: $type:ty) -> $result:ty;)*) => {$(
        #[cfg(spirv_shader)]
        unsafe extern "C" {
            #[link_name = $symbol]
            pub fn $name($parameter: $type) -> $result;
        }

        /// # Safety
        /// None. It is unsafe as the foreign function is.
        #[cfg(not(spirv_shader))]
        pub unsafe fn $name($parameter: $type) -> $result {
            unsafe { crate::call::absent_instruction::<()>($symbol, $parameter) };
            unreachable!()
        }
    )*};
}

compiler_functions! {
    "spirv.descriptors" fn descriptors(descriptor: *const Descriptor) -> *mut u32;
    "spirv.contents" fn contents(handle: u32) -> *mut u8;
    "spirv.length" fn length(handle: u32) -> u32;
}

/// The count of a [`RuntimeArray`] of descriptors.
const UNBOUNDED: u32 = 0;

const fn bounded(count: usize) -> u32 {
    assert!(count > 0, "an array of resources cannot be empty");
    count as u32
}

#[repr(C)]
pub struct Descriptor {
    pub type_code: u32,
    pub count: u32,
}

/// A [`Descriptor`] whose debug info also has the type of a buffer's contents.
#[repr(C)]
pub struct BufferDescriptor<T> {
    pub type_code: u32,
    pub count: u32,
    pub contents: [T; 0],
}

// It holds no `T`.
unsafe impl<T> Sync for BufferDescriptor<T> {}

/// An image, a sampler or an acceleration structure: one `u32` that the compiler gives a meaning.
pub trait Handle: Operand {}

/// A [`Handle`], or an array of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an image, a sampler, an acceleration structure or an array of them",
    note = "a buffer needs `storage_buffer` or `uniform` in its `#[spirv]`"
)]
pub trait Handles {
    const TYPE_CODE: u32;
    const COUNT: u32;
}

#[diagnostic::do_not_recommend]
impl<T: Handle> Handles for T {
    const TYPE_CODE: u32 = T::CODE;
    const COUNT: u32 = 1;
}

#[diagnostic::do_not_recommend]
impl<T: Handle, const N: usize> Handles for [T; N] {
    const TYPE_CODE: u32 = T::CODE;
    const COUNT: u32 = bounded(N);
}

#[diagnostic::do_not_recommend]
impl<T: Handle> Handles for RuntimeArray<T> {
    const TYPE_CODE: u32 = T::CODE;
    const COUNT: u32 = UNBOUNDED;
}

/// What one buffer holds: a value, or with `IS_ARRAY` as many elements as fit.
#[diagnostic::on_unimplemented(message = "a buffer holds a sized type or a slice, and `{Self}` is neither")]
pub trait Contents<const IS_ARRAY: bool> {
    type Element;

    /// # Safety
    /// The handle is that of a buffer with these contents.
    unsafe fn locate(handle: u32) -> *mut Self;
}

impl<T> Contents<false> for T {
    type Element = T;

    unsafe fn locate(handle: u32) -> *mut T {
        unsafe { contents(handle) as *mut T }
    }
}

impl<T> Contents<true> for [T] {
    type Element = T;

    unsafe fn locate(handle: u32) -> *mut [T] {
        unsafe { core::ptr::slice_from_raw_parts_mut(contents(handle) as *mut T, length(handle) as usize) }
    }
}

impl<T> Contents<true> for RuntimeArray<T> {
    type Element = T;

    unsafe fn locate(handle: u32) -> *mut Self {
        unsafe { contents(handle) as *mut Self }
    }
}

/// What a buffer parameter refers to: the contents, or with `IS_TYPED` one [`TypedBuffer`] or many.
pub trait Buffers<const IS_TYPED: bool> {
    type Data: ?Sized;
    const COUNT: u32;

    /// # Safety
    /// The handles are those of a descriptor that was made from this type.
    unsafe fn bind<const IS_ARRAY: bool>(handles: *mut u32) -> *mut Self
    where
        Self::Data: Contents<IS_ARRAY>;
}

impl<T: ?Sized> Buffers<false> for T {
    type Data = T;
    const COUNT: u32 = 1;

    unsafe fn bind<const IS_ARRAY: bool>(handles: *mut u32) -> *mut T
    where
        T: Contents<IS_ARRAY>,
    {
        unsafe { T::locate(*handles) }
    }
}

macro_rules! typed_buffers {
    ($([$($generics:tt)*] $buffers:ty = $count:expr;)*) => {$(
        impl<T: ?Sized, $($generics)*> Buffers<true> for $buffers {
            type Data = T;
            const COUNT: u32 = $count;

            unsafe fn bind<const IS_ARRAY: bool>(handles: *mut u32) -> *mut Self {
                handles as *mut Self
            }
        }
    )*};
}

typed_buffers! {
    [] TypedBuffer<T> = 1;
    [const N: usize] [TypedBuffer<T>; N] = bounded(N);
    [] RuntimeArray<TypedBuffer<T>> = UNBOUNDED;
}

/// Answers questions about a concrete type, aliases included. Its own constants hide those of [`Otherwise`] where
/// their bounds hold, which is all the specialisation that stable Rust has.
pub struct Probe<T: ?Sized>(core::marker::PhantomData<T>);

pub trait Otherwise {
    const IS_HANDLES: bool = false;
    const IS_TYPED: bool = false;
    const IS_ARRAY: bool = false;
}

impl<T: ?Sized> Otherwise for Probe<T> {}

impl<T: Handles> Probe<T> {
    pub const IS_HANDLES: bool = true;
}

impl<T: Buffers<true>> Probe<T> {
    pub const IS_TYPED: bool = true;
}

impl<T: Contents<true> + ?Sized> Probe<T> {
    pub const IS_ARRAY: bool = true;
}
