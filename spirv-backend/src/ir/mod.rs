//! The one SSA form that every pass reads and writes.
//!
//! Most instructions are SPIR-V's own, generalised to any width and any number of lanes. Block parameters stand in
//! for phis. Passes edit a [`Function`] in place through the folding [`Builder`], and replace a value by aliasing it.

mod access;
mod bits;
mod builder;
mod cfg;
mod constants;
mod context;
mod data;
mod dominators;
mod float_flags;
mod fold;
mod function;
mod image;
mod known_bits;
mod layout;
mod lists;
mod metadata;
mod module;
mod op;
mod opcodes;
mod print;
mod root;
pub mod space;
mod types;
mod uniform;
mod unit;
mod views;

pub use access::{Access, Action, Atomic, Lanes, Ordering};
pub use bits::Bits;
pub use builder::{Builder, Rewrite};
pub use cfg::{Cfg, EdgeId};
pub use constants::Constant;
pub use context::{Caller, Context, CounterOperands, IndirectCall};
pub use dominators::Dominators;
pub use float_flags::{FastMath, FloatFlags};
pub use fold::evaluate;
pub use function::{Block, BlockId, Edge, Exit, Function, Hint, Inst, Merge, Transfer, Value};
pub use image::ImageType;
pub use layout::DataLayout;
pub use lists::Lists;
pub use metadata::{Metadata, Node, NodeId};
pub use module::{Attributes, Definition, Global, Module, Parameter, Procedure, Symbol, SymbolId};
pub use op::{HandleSource, Op};
pub use opcodes::{Effect, Family, OpenClSection};
pub use print::Listing;
pub use root::{Binding, Decoration, Linkage, Piece, Representation, Root, RootId, RootKind};
pub use types::{Compound, Kind, Type, Types};
pub use unit::{EntryPoint, Role, Unit};
pub use views::{AccessOperands, Pointer};

/// Declares a copyable index into a vector.
macro_rules! index_type {
    ($(#[$documentation:meta])* $name:ident) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            #[inline(always)]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
use index_type;

/// The low `bits` bits set.
pub fn mask(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// The value of the low `bits` bits in two's complement.
pub fn sign_extend(value: u64, bits: u32) -> i64 {
    let unused = 64 - bits.clamp(1, 64);
    (value << unused) as i64 >> unused
}
