//! [`DevicePtr`].
#![allow(unsafe_code, reason = "an address says nothing of what is there")]

use core::marker::PhantomData;
use core::{cmp, fmt, hash, ptr, slice};

use crate::call::ON_DEVICE;

/// A buffer device address: a pointer of 64 bits, on the host as on the device.
///
/// Unlike a reference, it can be in push constants and in buffers. The app makes one from `vkGetBufferDeviceAddress`,
/// and the shader turns it into ordinary references and slices. Its methods are named as a raw pointer's.
///
/// ```
/// use spirv_shader::DevicePtr;
///
/// #[repr(C)]
/// struct Node {
///     next: DevicePtr<Node>,
///     value: u32,
/// }
///
/// unsafe fn sum(list: DevicePtr<Node>) -> u32 {
///     let nodes = core::iter::successors(unsafe { list.as_ref() }, |node| unsafe { node.next.as_ref() });
///     nodes.map(|node| node.value).sum()
/// }
///
/// // On the host the address is taken for the host's own, so that tests can call shader code.
/// let last = Node { next: DevicePtr::NULL, value: 2 };
/// let first = Node { next: DevicePtr::on_host(&last), value: 1 };
/// assert_eq!(unsafe { sum(DevicePtr::on_host(&first)) }, 3);
/// ```
#[repr(C, align(8))]
pub struct DevicePtr<T> {
    address: u64,
    pointee: PhantomData<fn() -> T>,
}

impl<T> DevicePtr<T> {
    /// Points to nothing.
    pub const NULL: Self = Self::new(0);

    /// A pointer to that device address.
    pub const fn new(address: u64) -> Self {
        Self { address, pointee: PhantomData }
    }

    /// A pointer to the host's memory, for shader code that runs on the host.
    ///
    /// # Panics
    /// On a device.
    #[track_caller]
    pub fn on_host(pointer: *const T) -> Self {
        if ON_DEVICE {
            panic!("a shader's own pointers have no device address");
        }
        Self::new(pointer.expose_provenance() as u64)
    }

    /// The address.
    pub const fn addr(self) -> u64 {
        self.address
    }

    /// Whether it is [`NULL`](Self::NULL).
    pub const fn is_null(self) -> bool {
        self.address == 0
    }

    /// The same address, with another type.
    pub const fn cast<U>(self) -> DevicePtr<U> {
        DevicePtr::new(self.address)
    }

    /// The pointer `count` elements on.
    pub const fn add(self, count: usize) -> Self {
        self.byte_add((count as u64).wrapping_mul(size_of::<T>() as u64))
    }

    /// The pointer `count` elements back.
    pub const fn sub(self, count: usize) -> Self {
        self.byte_add((count as u64).wrapping_mul(size_of::<T>() as u64).wrapping_neg())
    }

    /// The pointer `count` elements on, or back if that is negative.
    pub const fn offset(self, count: isize) -> Self {
        self.byte_add((count as u64).wrapping_mul(size_of::<T>() as u64))
    }

    /// The pointer `bytes` on. Like all arithmetic here, it wraps.
    pub const fn byte_add(self, bytes: u64) -> Self {
        Self::new(self.address.wrapping_add(bytes))
    }

    /// How many elements this is after `origin`.
    pub const fn offset_from(self, origin: Self) -> i64 {
        self.address.wrapping_sub(origin.address) as i64 / size_of::<T>() as i64
    }

    /// An ordinary pointer to the same place. On a device, offsets from it have 32 bits.
    pub fn as_ptr(self) -> *mut T {
        if ON_DEVICE {
            return call!(ConvertUToPtr(self.address => u64) -> *mut T);
        }
        ptr::with_exposed_provenance_mut(self.address as usize)
    }

    /// A reference to the value, unless the pointer is null.
    ///
    /// # Safety
    /// It is null, or is aligned and points to a `T` that nothing writes while the reference is in use.
    pub unsafe fn as_ref<'a>(self) -> Option<&'a T> {
        if self.is_null() { None } else { Some(unsafe { self.as_ref_unchecked() }) }
    }

    /// A reference for writing the value, unless the pointer is null.
    ///
    /// # Safety
    /// It is null, or is aligned and points to a `T`. All accesses that may race are [atomic](crate::arch).
    pub unsafe fn as_mut<'a>(self) -> Option<&'a mut T> {
        if self.is_null() { None } else { Some(unsafe { self.as_mut_unchecked() }) }
    }

    /// A reference to the value.
    ///
    /// # Safety
    /// As for [`as_ref`](Self::as_ref), and it is not null.
    pub unsafe fn as_ref_unchecked<'a>(self) -> &'a T {
        unsafe { &*self.as_ptr() }
    }

    /// A reference for writing the value.
    ///
    /// # Safety
    /// As for [`as_mut`](Self::as_mut), and it is not null.
    pub unsafe fn as_mut_unchecked<'a>(self) -> &'a mut T {
        unsafe { &mut *self.as_ptr() }
    }

    /// The `length` elements that start here.
    ///
    /// # Safety
    /// As for [`as_ref_unchecked`](Self::as_ref_unchecked), for each. Together they have less than 2 GiB.
    pub unsafe fn as_slice<'a>(self, length: usize) -> &'a [T] {
        unsafe { slice::from_raw_parts(self.as_ptr(), length) }
    }

    /// The `length` elements that start here, to be written.
    ///
    /// # Safety
    /// As for [`as_mut_unchecked`](Self::as_mut_unchecked), for each. Together they have less than 2 GiB.
    pub unsafe fn as_mut_slice<'a>(self, length: usize) -> &'a mut [T] {
        unsafe { slice::from_raw_parts_mut(self.as_ptr(), length) }
    }

    /// A copy of the value.
    ///
    /// # Safety
    /// As for [`as_ref_unchecked`](Self::as_ref_unchecked).
    pub unsafe fn read(self) -> T {
        unsafe { self.as_ptr().read() }
    }

    /// Replaces the value, without dropping the old one.
    ///
    /// # Safety
    /// It is aligned, there is room for a `T`, and no other access races with this one.
    pub unsafe fn write(self, value: T) {
        unsafe { self.as_ptr().write(value) }
    }
}

// Derives would ask the same of `T`.
impl<T> Clone for DevicePtr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DevicePtr<T> {}

impl<T> Default for DevicePtr<T> {
    fn default() -> Self {
        Self::NULL
    }
}

impl<T> PartialEq for DevicePtr<T> {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl<T> Eq for DevicePtr<T> {}

impl<T> PartialOrd for DevicePtr<T> {
    fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for DevicePtr<T> {
    fn cmp(&self, other: &Self) -> cmp::Ordering {
        self.address.cmp(&other.address)
    }
}

impl<T> hash::Hash for DevicePtr<T> {
    fn hash<H: hash::Hasher>(&self, hasher: &mut H) {
        self.address.hash(hasher);
    }
}

impl<T> fmt::Debug for DevicePtr<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "DevicePtr({:#x})", self.address)
    }
}

// It is a `u64` and nothing else.
#[cfg(feature = "bytemuck")]
unsafe impl<T> bytemuck::Zeroable for DevicePtr<T> {}
#[cfg(feature = "bytemuck")]
unsafe impl<T: 'static> bytemuck::Pod for DevicePtr<T> {}
