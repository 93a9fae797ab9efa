//! Calls of SPIR-V's instructions, as `docs/symbols.md` describes them.
#![allow(unsafe_code, reason = "an instruction is a foreign function")]

/// Whether this build is a shader's. The target does not tell, as an app may be compiled for the same one.
pub const ON_DEVICE: bool = cfg!(spirv_shader);

/// Panics on the host.
#[inline]
#[track_caller]
pub fn require_device(operation: &str) {
    if !ON_DEVICE {
        panic!("`{operation}` works only in a shader on a device, and was called on the host");
    }
}

/// `__call!(Name(operands) -> Type)` is the instruction `OpName`. It is unsafe, and an operand is one of:
///
/// - `const number`, for a literal, a scope or memory semantics;
/// - `ptr pointer`, for an operand that is itself a pointer;
/// - `value => Type`, where the type is an `Operand`.
///
/// The compiler needs constants in the call itself, and no optimiser runs first. Hence the `const` blocks.
#[doc(hidden)]
#[macro_export]
macro_rules! __call {
    ($name:ident $operands:tt) => { $crate::__call!($name $operands -> ()) };
    ($name:ident($($operands:tt)*) -> $result:ty) => { $crate::__call!(@ $name $result [] $($operands)* ,) };
    (@ $name:ident $result:ty [$($done:tt)*] $(,)*) => { $crate::__instruction!($name $result [$($done)*]) };
    (@ $name:ident $result:ty [$($done:tt)*] const $number:expr, $($rest:tt)*) => {
        $crate::__call!(@ $name $result [$($done)* $crate::__private::LITERAL, const { $number },] $($rest)*)
    };
    (@ $name:ident $result:ty [$($done:tt)*] ptr $pointer:expr, $($rest:tt)*) => {
        $crate::__call!(@ $name $result [$($done)* $crate::__private::POINTER, $pointer as *const _,] $($rest)*)
    };
    (@ $name:ident $result:ty [$($done:tt)*] $value:expr => $type:ty, $($rest:tt)*) => {
        $crate::__call!(
            @ $name $result [$($done)* <$type as $crate::__private::Operand>::CODE, &$value as *const $type,] $($rest)*
        )
    };
}

#[cfg(spirv_shader)]
#[doc(hidden)]
#[macro_export]
macro_rules! __instruction {
    ($name:ident $result:ty [$($argument:expr,)*]) => {{
        unsafe extern "C" {
            #[link_name = ::core::concat!("spirv.call __spirv_", ::core::stringify!($name))]
            fn __instruction(result_type: u32, result: *mut u8, ...);
        }
        let mut result = const { ::core::mem::MaybeUninit::<$result>::uninit() };
        __instruction(<$result as $crate::__private::Operand>::CODE, &raw mut result as *mut u8, $($argument),*);
        *(&raw const result as *const $result)
    }};
}

#[cfg(not(spirv_shader))]
#[doc(hidden)]
#[macro_export]
macro_rules! __instruction {
    ($name:ident $result:ty [$($argument:expr,)*]) => {
        $crate::__private::absent_instruction::<$result>(
            ::core::concat!("Op", ::core::stringify!($name)),
            ($($argument,)*),
        )
    };
}

/// Stands for an instruction on the host, and has the same bounds, so that the same code compiles.
///
/// # Safety
/// None. It is unsafe as the foreign function is.
#[cfg(not(spirv_shader))]
#[track_caller]
pub unsafe fn absent_instruction<R: crate::operand::Operand>(name: &str, _operands: impl Sized) -> R {
    require_device(name);
    unreachable!()
}

/// `__call!` for this crate. Whatever an instruction requires is stated by the public function around it.
macro_rules! call {
    ($($call:tt)*) => {{
        #[allow(unsafe_code, reason = "the types at the call are those of the operands and of the result")]
        let result = unsafe { $crate::__call!($($call)*) };
        result
    }};
}

/// `call!` for an instruction that ends the invocation.
macro_rules! terminate {
    ($($call:tt)*) => {{
        #[allow(unsafe_code, reason = "the device does not come back, and the host panics")]
        unsafe {
            $crate::__call!($($call)*);
            core::hint::unreachable_unchecked()
        }
    }};
}
