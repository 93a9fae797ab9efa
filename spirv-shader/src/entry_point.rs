//! What `#[spirv]` adds beside a function: a symbol that calls it, and a symbol for each parameter.
//!
//! The host compiles the same items without exporting them. So it reports the same errors, and does not take an entry
//! point for dead code. Names of items are not hygienic, hence their prefixes.
#![allow(unsafe_code, reason = "a specialisation constant is filled lane by lane")]

use core::mem::MaybeUninit;

use crate::Scalar;

/// Gives an item its symbol, which has the module's path between two strings.
#[cfg(spirv_shader)]
#[doc(hidden)]
#[macro_export]
macro_rules! __symbol {
    ([$before:literal, $after:literal] $item:item) => {
        #[unsafe(export_name = ::core::concat!($before, ::core::module_path!(), $after))]
        $item
    };
}

#[cfg(not(spirv_shader))]
#[doc(hidden)]
#[macro_export]
macro_rules! __symbol {
    ($symbol:tt $item:item) => {
        $item
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __entry_point {
    ($symbol:tt $call:block) => {
        const _: () = {
            use $crate::__private::Otherwise as _;
            $crate::__symbol! { $symbol
                fn __spirv_entry() {
                    // Each argument refers to a variable of its own, which lives as long as the invocation.
                    unsafe { $call }
                }
            }
            let _ = __spirv_entry;
        };
    };
}

/// The argument for a parameter: how it is passed, where it lives, and its type without any `&`.
#[doc(hidden)]
#[macro_export]
macro_rules! __parameter {
    ($symbol:tt value $($storage:tt)*) => { ::core::ptr::read($crate::__parameter!(@ $symbol $($storage)*)) };
    ($symbol:tt shared $($storage:tt)*) => { &*$crate::__parameter!(@ $symbol $($storage)*) };
    ($symbol:tt mutable $($storage:tt)*) => { &mut *$crate::__parameter!(@ $symbol $($storage)*) };

    (@ $symbol:tt variable() $type:ty) => {{
        const _: () = ::core::assert!(
            !$crate::__private::Probe::<$type>::IS_HANDLES && !$crate::__private::Probe::<$type>::IS_TYPED,
            "a resource needs `descriptor_set` and `binding`",
        );
        const _: () = ::core::assert!(
            !$crate::__private::Probe::<$type>::IS_ARRAY,
            "only a buffer or an array of resources has a run-time length",
        );
        $crate::__symbol! { $symbol
            static mut __SPIRV_VARIABLE: ::core::mem::MaybeUninit<$type> = ::core::mem::MaybeUninit::uninit();
        }
        &raw mut __SPIRV_VARIABLE as *mut $type
    }};

    (@ $symbol:tt slice($length:ident) $type:ty) => {{
        type __SpirvElement = <$type as $crate::__private::Contents<true>>::Element;
        let length: u32 = $length;
        let first = $crate::__parameter!(@ $symbol variable() [__SpirvElement; 1]);
        ::core::ptr::slice_from_raw_parts_mut(first as *mut __SpirvElement, length as usize)
    }};

    (@ $symbol:tt spec_constant($($default:expr)?) $type:ty) => {{
        // `mut`, so that nothing takes the default for the value.
        $crate::__symbol! { $symbol
            static mut __SPIRV_CONSTANT: $type = $crate::__private::spec_default::<$type>(&[$($default)?]);
        }
        &raw mut __SPIRV_CONSTANT
    }};

    (@ $symbol:tt handles($has_attachment:literal) $type:ty) => {{
        const __SPIRV_CODE: u32 = <$type as $crate::__private::Handles>::TYPE_CODE;
        const _: () = ::core::assert!(
            $crate::__private::is_subpass_input(__SPIRV_CODE) == $has_attachment,
            "a `subpass` image needs `input_attachment_index`, and nothing else can have it",
        );
        $crate::__symbol! { $symbol
            static __SPIRV_DESCRIPTOR: $crate::__private::Descriptor = $crate::__private::Descriptor {
                type_code: __SPIRV_CODE,
                count: <$type as $crate::__private::Handles>::COUNT,
            };
        }
        $crate::__private::descriptors(&raw const __SPIRV_DESCRIPTOR) as *mut $type
    }};

    (@ $symbol:tt buffer($kind:ident) $type:ty) => {{
        const __SPIRV_IS_TYPED: bool = $crate::__private::Probe::<$type>::IS_TYPED;
        type __SpirvData = <$type as $crate::__private::Buffers<__SPIRV_IS_TYPED>>::Data;
        const __SPIRV_IS_ARRAY: bool = $crate::__private::Probe::<__SpirvData>::IS_ARRAY;
        type __SpirvElement = <__SpirvData as $crate::__private::Contents<__SPIRV_IS_ARRAY>>::Element;
        const _: () = ::core::assert!(
            !$crate::__private::Probe::<__SpirvElement>::IS_HANDLES
                && !$crate::__private::Probe::<__SpirvElement>::IS_TYPED,
            "a buffer cannot hold resources; an image or a sampler needs only `descriptor_set` and `binding`",
        );
        $crate::__symbol! { $symbol
            static __SPIRV_DESCRIPTOR: $crate::__private::BufferDescriptor<__SpirvElement> =
                $crate::__private::BufferDescriptor {
                    type_code: $crate::__private::$kind | (__SPIRV_IS_ARRAY as u32) << 4,
                    count: <$type as $crate::__private::Buffers<__SPIRV_IS_TYPED>>::COUNT,
                    contents: [],
                };
        }
        let handles = $crate::__private::descriptors(&raw const __SPIRV_DESCRIPTOR as *const _);
        <$type as $crate::__private::Buffers<__SPIRV_IS_TYPED>>::bind::<__SPIRV_IS_ARRAY>(handles)
    }};
}

/// A scalar, or an array of them.
///
/// # Safety
/// The type consists of `Lane`s alone.
pub unsafe trait SpecConstant {
    /// The scalar.
    type Lane: Scalar;
}

unsafe impl<T: Scalar> SpecConstant for T {
    type Lane = T;
}

unsafe impl<T: Scalar, const N: usize> SpecConstant for [T; N] {
    type Lane = T;
}

/// The value whose every lane is the given default, or zero if none is given.
pub const fn spec_default<T: SpecConstant>(given: &[T::Lane]) -> T {
    let mut value = MaybeUninit::<T>::zeroed();
    let mut lane = 0;
    while !given.is_empty() && lane < size_of::<T>() / size_of::<T::Lane>() {
        unsafe { value.as_mut_ptr().cast::<T::Lane>().add(lane).write(given[0]) };
        lane += 1;
    }
    // Zero is a value of every scalar.
    unsafe { value.assume_init() }
}
