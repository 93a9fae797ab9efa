//! Printing from a shader, through the validation layer.

use crate::{Scalar, Vector};

/// Prints a message in the validation layer's log, if the layer has `printf_enable` set. On the host it prints to the
/// standard error stream, with the values in Rust's notation.
///
/// ```
/// use spirv_shader::{debug_printf, glam::Vec2};
///
/// debug_printf!("cell %u is at %1.2v2f\n", 7, Vec2::X);
/// ```
///
/// | conversion | type |
/// |---|---|
/// | `%d`, `%i` | `i32` |
/// | `%u`, `%o`, `%x`, `%X` | `u32` |
/// | `%lu`, `%ul`, `%lx` | `u64` |
/// | `%f`, `%e`, `%g`, `%a`, and their capitals | `f32` |
/// | `%v2…`, `%v3…`, `%v4…` | a vector of one of those |
///
/// A width and a precision may follow the `%`. `%%` prints one.
#[macro_export]
macro_rules! debug_printf {
    () => { () };
    ($format:literal $(, $value:expr)* $(,)?) => { $crate::__private::printf!($crate "" $format $(, $value)*) };
}

/// [`debug_printf!`](macro@crate::debug_printf), and then a new line.
#[macro_export]
macro_rules! debug_printfln {
    () => { $crate::debug_printf!("\n") };
    ($format:literal $(, $value:expr)* $(,)?) => { $crate::__private::printf!($crate "\n" $format $(, $value)*) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __printf {
    ($device_format:literal $host_format:literal $($local:ident: $type:ty = $value:expr;)*) => {{
        $(let $local: $type = $value;)*
        if $crate::__private::ON_DEVICE {
            unsafe { $crate::__call!(DebugPrintf(ptr const { $device_format.as_ptr() } $(, $local => $type)*)) };
        } else {
            $crate::debug_printf::print_on_host(::core::format_args!($host_format $(, $local)*));
        }
    }};
}

#[doc(hidden)]
#[inline]
pub fn print_on_host(message: core::fmt::Arguments) {
    eprint!("{message}");
}

/// Returns its argument, which must be a `T`.
pub fn assert_is_type<T>(value: T) -> T {
    value
}

/// Returns its argument, which must be a vector of `SIZE` lanes of `T`.
pub fn assert_is_vector<T: Scalar, V: Vector<T, SIZE>, const SIZE: usize>(vector: V) -> V {
    vector
}
