//! The numbers that stand for types which a language lacks.

use crate::diagnostic::{Fallible, fault};
use crate::ir::{Compound, Context, Type};

const BOOLEAN: u32 = 1;
const UNSIGNED: u32 = 2;
const SIGNED: u32 = 3;
const FLOAT: u32 = 4;
const POINTER: u32 = 5;
const IMAGE: u32 = 6;
const SAMPLER: u32 = 7;
const ACCELERATION_STRUCTURE: u32 = 8;
pub const STORAGE_BUFFER: u32 = 9;
pub const UNIFORM_BUFFER: u32 = 10;
const RAY_QUERY: u32 = 11;
const COOPERATIVE_MATRIX: u32 = 12;

pub fn field(code: u32, first: u32, count: u32) -> u32 {
    code >> first & ((1 << count) - 1)
}

/// The number of this kind whose width the code gives.
fn number(kind: u32, code: u32) -> Option<Type> {
    match (kind, 8 << field(code, 4, 2)) {
        (BOOLEAN, _) => Some(Type::BOOL),
        (UNSIGNED | SIGNED, bits) => Some(Type::int(bits)),
        (FLOAT, bits @ 16..) => Some(Type::float(bits)),
        _ => None,
    }
}

/// The type of a value, a pointer or a handle other than a buffer's.
pub fn value_type(cx: &mut Context, code: u32) -> Fallible<Type> {
    let unknown = || fault!("{code:#x} is not the code of a type");
    let element_kind = field(code, 8, 4);
    let element = || number(element_kind, code).filter(|ty| !ty.is_bool()).ok_or_else(unknown);
    let is_signed = element_kind == SIGNED;
    let (name, types, numbers) = match field(code, 0, 4) {
        0 => return Ok(Type::VOID),
        POINTER => return Ok(Type::PTR),
        IMAGE => {
            let parameters = [(12, 3), (15, 2), (17, 1), (18, 1), (19, 2), (21, 6)];
            let name = match (is_signed, field(code, 27, 1) == 1) {
                (false, false) => "Image",
                (true, false) => "SignedImage",
                (false, true) => "SampledImage",
                (true, true) => "SignedSampledImage",
            };
            (name, vec![element()?], parameters.map(|(first, count)| field(code, first, count)).to_vec())
        }
        SAMPLER => ("Sampler", Vec::new(), Vec::new()),
        ACCELERATION_STRUCTURE => ("AccelerationStructureKHR", Vec::new(), Vec::new()),
        RAY_QUERY => ("RayQueryKHR", Vec::new(), Vec::new()),
        COOPERATIVE_MATRIX => {
            let shape = [field(code, 12, 10), field(code, 22, 10), field(code, 6, 2)];
            return Ok(cx.types.intern(Compound::CooperativeMatrix { element: element()?, is_signed, shape }));
        }
        kind => return number(kind, code).map(|ty| ty.times(field(code, 6, 2) + 1)).ok_or_else(unknown),
    };
    cx.types.intern_sized(Compound::Target { name: format!("spirv.{name}"), types, numbers })
}
