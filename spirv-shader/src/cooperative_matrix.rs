//! Matrices that a subgroup holds and multiplies together.
//!
//! A device has only some sizes and types, which `vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR` lists. All
//! invocations of the subgroup make each call together, with the same arguments.
//!
//! ```
//! use spirv_shader::cooperative_matrix::{CooperativeMatrix, Half, ROW_MAJOR, mul_add};
//!
//! unsafe fn multiply(a: &[Half], b: &[Half], product: &mut [f32]) {
//!     unsafe {
//!         let a = CooperativeMatrix::<_, _, 16, 16>::load(a, ROW_MAJOR, 16);
//!         let b = CooperativeMatrix::<_, _, 16, 16>::load(b, ROW_MAJOR, 16);
//!         mul_add(a, b, CooperativeMatrix::splat(0.0)).store(product, ROW_MAJOR, 16);
//!     }
//! }
//! ```
#![allow(unsafe_code, reason = "loads and stores have no bounds checks")]

use core::marker::PhantomData;

use crate::Number;
use crate::operand::{COOPERATIVE_MATRIX, FLOAT, KIND_BITS, Operand, SIGNED, WIDTH_BITS, scalar_code};

/// A matrix's place in `a * b + c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum MatrixUse {
    /// The left factor.
    MatrixA = 0,
    /// The right factor.
    MatrixB = 1,
    /// The addend, and the result.
    MatrixAccumulator = 2,
}

/// The order of a matrix's elements in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum MatrixLayout {
    /// Row after row.
    RowMajor = 0,
    /// Column after column.
    ColumnMajor = 1,
}

/// [`MatrixUse::MatrixA`] as a const parameter.
pub const MATRIX_A: u32 = MatrixUse::MatrixA as u32;
/// [`MatrixUse::MatrixB`] as a const parameter.
pub const MATRIX_B: u32 = MatrixUse::MatrixB as u32;
/// [`MatrixUse::MatrixAccumulator`] as a const parameter.
pub const MATRIX_ACCUMULATOR: u32 = MatrixUse::MatrixAccumulator as u32;
/// Short for [`MatrixLayout::RowMajor`].
pub const ROW_MAJOR: MatrixLayout = MatrixLayout::RowMajor;
/// Short for [`MatrixLayout::ColumnMajor`].
pub const COLUMN_MAJOR: MatrixLayout = MatrixLayout::ColumnMajor;

/// The bits of a 16-bit float. Most devices multiply those, and stable Rust has none.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(transparent)]
pub struct Half(pub u16);

impl Operand for Half {
    const CODE: u32 = scalar_code(FLOAT, size_of::<Self>());
}

/// What a matrix can hold: a [`Number`] or a [`Half`].
pub trait Element: Operand {}

impl<T: Number> Element for T {}
impl Element for Half {}

/// A matrix whose elements are spread over a subgroup. `USE` is a [`MatrixUse`].
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct CooperativeMatrix<T, const USE: u32, const ROWS: u32, const COLS: u32> {
    handle: u32,
    element: PhantomData<T>,
}

impl<T: Element, const USE: u32, const ROWS: u32, const COLS: u32> Operand for CooperativeMatrix<T, USE, ROWS, COLS> {
    const CODE: u32 = {
        assert!(USE <= MATRIX_ACCUMULATOR, "the use is not a `MatrixUse`");
        assert!(matches!((ROWS, COLS), (1..1024, 1..1024)), "a matrix has 1 to 1023 rows and columns");
        COOPERATIVE_MATRIX | T::CODE & WIDTH_BITS | USE << 6 | (T::CODE & KIND_BITS) << 8 | ROWS << 12 | COLS << 22
    };
}

impl<T: Element, const USE: u32, const ROWS: u32, const COLS: u32> CooperativeMatrix<T, USE, ROWS, COLS> {
    /// The matrix whose every element is `value`.
    pub fn splat(value: T) -> Self {
        call!(CompositeConstruct(value => T) -> Self)
    }

    /// The matrix at the start of `slice`. Its rows, or its columns, start `stride` elements apart.
    ///
    /// # Safety
    /// The slice is in a buffer or in workgroup memory, and holds the whole matrix. Its start and the stride are
    /// aligned to a row or a column, or to 16 bytes if that is less.
    pub unsafe fn load(slice: &[T], layout: MatrixLayout, stride: u32) -> Self {
        let start = slice.as_ptr();
        match layout {
            ROW_MAJOR => call!(CooperativeMatrixLoadKHR(ptr start, const ROW_MAJOR as u32, stride => u32) -> Self),
            COLUMN_MAJOR => {
                call!(CooperativeMatrixLoadKHR(ptr start, const COLUMN_MAJOR as u32, stride => u32) -> Self)
            }
        }
    }

    /// Writes the matrix where [`load`](Self::load) would read it.
    ///
    /// # Safety
    /// As for `load`.
    pub unsafe fn store(self, slice: &mut [T], layout: MatrixLayout, stride: u32) {
        let start = slice.as_mut_ptr();
        match layout {
            ROW_MAJOR => {
                call!(CooperativeMatrixStoreKHR(ptr start, self => Self, const ROW_MAJOR as u32, stride => u32))
            }
            COLUMN_MAJOR => {
                call!(CooperativeMatrixStoreKHR(ptr start, self => Self, const COLUMN_MAJOR as u32, stride => u32))
            }
        }
    }

    /// How many of the elements this invocation holds.
    pub fn length(&self) -> u32 {
        call!(CooperativeMatrixLengthKHR(*self => Self) -> u32)
    }
}

/// SPIR-V's `Cooperative Matrix Operands`: a bit for each of `a`, `b`, `c` and the result whose elements are signed.
const fn signs<A: Element, B: Element, C: Element>() -> u32 {
    const fn bits<T: Element>(bits: u32) -> u32 {
        if T::CODE & KIND_BITS == SIGNED { bits } else { 0 }
    }
    bits::<A>(0b0001) | bits::<B>(0b0010) | bits::<C>(0b1100)
}

/// `a * b + c`, summed in any order.
pub fn mul_add<TA: Element, TB: Element, TC: Element, const M: u32, const N: u32, const K: u32>(
    a: CooperativeMatrix<TA, MATRIX_A, M, K>,
    b: CooperativeMatrix<TB, MATRIX_B, K, N>,
    c: CooperativeMatrix<TC, MATRIX_ACCUMULATOR, M, N>,
) -> CooperativeMatrix<TC, MATRIX_ACCUMULATOR, M, N> {
    call!(CooperativeMatrixMulAddKHR(
        a => CooperativeMatrix<TA, MATRIX_A, M, K>,
        b => CooperativeMatrix<TB, MATRIX_B, K, N>,
        c => CooperativeMatrix<TC, MATRIX_ACCUMULATOR, M, N>,
        const signs::<TA, TB, TC>()
    ) -> CooperativeMatrix<TC, MATRIX_ACCUMULATOR, M, N>)
}
