//! An instruction whose operands are those of the call.

use spirv::{MemorySemantics as M, Op as S, Scope};

use crate::diagnostic::{Fallible, fault};
use crate::grammar::{Instruction, Kind};
use crate::intrinsics::{Call, integer, opencl};
use crate::ir::{Builder, Compound, Exit, Family, Op, Transfer, Type, Value};

/// Passes each argument as an id or as a literal, as the grammar has it.
pub fn operands(b: &mut Builder, call: &Call, row: &Instruction, arguments: &[Value]) -> Fallible<Vec<Value>> {
    let kinds = row.operands.iter().map(|operand| operand.kind());
    let mut kinds = kinds.filter(|kind| !matches!(kind, Kind::IdResultType | Kind::IdResult));
    let mut operands = Vec::new();
    for &argument in arguments {
        let word = b.number(argument).map(|word| word as u32);
        operands.push(match (kinds.next(), word) {
            (Some(Kind::IdScope), Some(scope)) if !b.cx.platform.is_opencl() => {
                Scope::from_u32(scope).map_or(argument, |scope| b.word(b.cx.platform.memory_scope(scope) as u32))
            }
            (Some(Kind::IdMemorySemantics), Some(bits)) if !b.cx.platform.is_opencl() => b.word(vulkan_semantics(bits)),
            (None | Some(Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics), _) => argument,
            (Some(_), Some(word)) => b.literal(word),
            (Some(kind), None) => return Err(fault!("the {kind:?} of `{}` must be a constant", call.name)),
        });
    }
    Ok(operands)
}

/// Vulkan wants an order and a kind of memory, or neither. What its own memory model adds is implied here.
fn vulkan_semantics(bits: u32) -> u32 {
    let given = M::from_bits_truncate(bits);
    let all_memory = M::UNIFORM_MEMORY | M::WORKGROUP_MEMORY | M::IMAGE_MEMORY;
    let order = given & (M::ACQUIRE | M::RELEASE | M::ACQUIRE_RELEASE | M::SEQUENTIALLY_CONSISTENT);
    let memory = given & all_memory;
    if order.is_empty() && memory.is_empty() {
        return 0;
    }
    let order = if order == M::ACQUIRE || order == M::RELEASE { order } else { M::ACQUIRE_RELEASE };
    (order | if memory.is_empty() { all_memory } else { memory }).bits()
}

pub fn instruction(b: &mut Builder, call: &Call, row: &Instruction) -> Fallible<Value> {
    let opcode = row.code;
    let family = Family::of(opcode);
    let mut operands = operands(b, call, row, call.arguments)?;
    let yields = row.operands.first().is_some_and(|first| first.kind() == Kind::IdResultType);
    if yields == call.ty.is_void() {
        return Err(fault!("this call does not fit `Op{}`", row.name));
    }
    let op = if b.cx.platform.is_opencl() { Op::Raw(opcode) } else { shader_operation(b, call, opcode)? };
    let is_narrow = |ty: Type| ty.is_int() && matches!(ty.bits(), 2..32) && !b.cx.platform.has_every_integer;
    let narrow = operands.iter().position(|&operand| family.is_subgroup() && is_narrow(b.ty(operand)));
    if let Some(narrow) = narrow {
        let signed = matches!(opcode, S::GroupNonUniformSMin | S::GroupNonUniformSMax);
        return Ok(widened(b, opcode, call.ty, operands, narrow, signed));
    } else if let Some((whole, column)) = columns_of(opcode) {
        let index = operands.pop().and_then(|index| b.number(index)).filter(|&index| index < column.into());
        let index = index.ok_or_else(|| fault!("the last operand of `{}` is a constant below {column}", call.name))?;
        let whole = b.cx.types.intern(whole);
        let whole = b.push(op, whole, &operands);
        return Ok(b.extract(whole, index as u32));
    }
    // C has no vectors of booleans, so its declarations of tests yield integers.
    let is_test =
        matches!(family, Family::FloatTest | Family::FloatComparison | Family::IntegerComparison | Family::Logical);
    if is_test && opcode != S::Select && call.ty.is_int() {
        let holds = b.push(op, call.ty.of(Type::BOOL), &operands);
        return Ok(opencl::truth(b, holds, call.ty));
    }
    let result = b.push(op, call.ty, &operands);
    if family == Family::Terminator {
        b.leave(Exit::last(Transfer::Ended));
    }
    Ok(result)
}

/// A shader's pointers and handles are no values, so only the instructions that memory lowering knows can take them.
fn shader_operation(b: &Builder, call: &Call, opcode: S) -> Fallible<Op> {
    let is_value = |&argument: &Value| b.ty(argument).is_number() || b.cx.types.is_cooperative(b.ty(argument));
    let objects = (0..).zip(call.arguments).filter(|(_, argument)| !is_value(argument)).map(|(place, _)| place);
    let op = Op::OnVariables(opcode);
    let pointers = call.arguments.iter().filter(|&&argument| b.ty(argument).is_pointer()).count();
    let wanted_pointers = match Family::of(opcode) {
        Family::RayQueryStep | Family::RayQueryRead => 0,
        Family::ShaderCall | Family::CooperativeAccess => 1,
        _ if opcode == S::EmitMeshTasksEXT && call.arguments.len() > 3 => 1,
        _ if call.arguments.iter().all(is_value) => return Ok(Op::Raw(opcode)),
        _ => return Err(fault!("in a shader, `{}` takes only numbers", call.name)),
    };
    if objects.eq(op.base_positions().iter().copied()) && pointers == wanted_pointers {
        return Ok(op);
    }
    Err(fault!("this call does not fit `Op{opcode:?}`")
        .help("docs/symbols.md says which operands are pointers and handles"))
}

/// The result of a query that has several columns, with their count.
fn columns_of(opcode: S) -> Option<(Compound, u32)> {
    match opcode {
        S::RayQueryGetIntersectionObjectToWorldKHR | S::RayQueryGetIntersectionWorldToObjectKHR => {
            Some((Compound::TRANSFORM, 4))
        }
        S::RayQueryGetIntersectionTriangleVertexPositionsKHR => {
            Some((Compound::Columns { column: Type::F32.with_lanes(3), count: 3, is_matrix: false }, 3))
        }
        _ => None,
    }
}

/// A subgroup's operation on narrow integers, which it does in the high bits of words so that its identity survives.
fn widened(b: &mut Builder, opcode: S, ty: Type, mut operands: Vec<Value>, narrow: usize, signed: bool) -> Value {
    let is_extreme = signed || matches!(opcode, S::GroupNonUniformUMin | S::GroupNonUniformUMax);
    let shift = if is_extreme { 32 - b.ty(operands[narrow]).bits() } else { 0 };
    let wide = integer::extend(b, operands[narrow], Type::I32, signed);
    operands[narrow] = b.shl(wide, shift);
    if ty.is_bool() {
        return b.push(Op::Raw(opcode), ty, &operands);
    }
    let result = b.push(Op::Raw(opcode), b.ty(wide), &operands);
    let lowered = b.lshr(result, shift);
    b.zext(lowered, ty)
}
