//! Instructions that build vectors, matrices, arrays and structs, or take them apart.

use rustc_hash::FxHashSet;
use spirv::Op;

use crate::validate::module::Inst;
use crate::validate::pattern::Pattern::{Lane, Same, Unchecked};
use crate::validate::pattern::{INT, VALUES};
use crate::validate::{Invalid, Verdict};

/// The lane of a shuffle that has no source.
const UNDEFINED_LANE: u32 = u32::MAX;

pub fn check(inst: Inst) -> Verdict {
    let ty = inst.ty();
    match inst.op {
        Op::VectorExtractDynamic => {
            inst.expect(Unchecked, &[VALUES.vector(), INT])?;
            ensure!(inst, inst.type_of(0).scalar() == ty, "the result must have the type of the vector's lanes");
        }
        Op::VectorInsertDynamic => inst.expect(VALUES.vector(), &[Same, Lane, INT])?,
        Op::VectorShuffle => {
            inst.expect(VALUES.vector(), &[VALUES.vector(), VALUES.vector()])?;
            let left = inst.type_of(0);
            let right = inst.type_of(1);
            let lanes = &inst.args[2..];
            ensure!(inst, left.scalar() == ty.scalar() && right.scalar() == ty.scalar(), "all lanes have one type");
            ensure!(inst, lanes.len() == ty.lanes() as usize, "each lane of the result needs one index");
            let exists = |&lane: &u32| lane == UNDEFINED_LANE || lane < left.lanes().saturating_add(right.lanes());
            ensure!(inst, lanes.iter().all(exists), "an index is out of bounds");
        }
        Op::CompositeConstruct => construct(inst)?,
        Op::CompositeExtract => {
            ensure!(
                inst,
                descend(inst, inst.type_of(0), &inst.args[1..])? == ty,
                "the result must have the part's type"
            );
        }
        Op::CompositeInsert => {
            inst.expect(Unchecked, &[Unchecked, Same])?;
            ensure!(
                inst,
                descend(inst, ty, &inst.args[2..])? == inst.type_of(0),
                "the object must have the part's type"
            );
        }
        Op::CopyObject => {
            ensure!(inst, ty.op != Op::TypeVoid, "void has no values");
            inst.expect(Unchecked, &[Same])?;
        }
        Op::CopyLogical => {
            let source = inst.type_of(0);
            ensure!(inst, ty != source && match_logically(ty, source), "the types must differ, in decorations alone");
        }
        _ => {}
    }
    Ok(())
}

fn construct(inst: Inst) -> Verdict {
    let ty = inst.ty();
    let mut count = 0;
    for (position, id) in inst.args.iter().enumerate() {
        let part = inst.type_of(position);
        // Vectors may be concatenated.
        let (part, parts) = if ty.op == Op::TypeVector { (part.scalar(), part.lanes()) } else { (part, 1) };
        ensure!(inst, ty.part(count) == Some(part), "%{id} must have the type of its part of the result");
        count += u64::from(parts);
    }
    let complete = ty.count().map_or(ty.op == Op::TypeArray, |expected| expected == count);
    ensure!(inst, complete && (ty.lanes() == 1 || inst.args.len() > 1), "the count of parts is wrong");
    Ok(())
}

fn descend<'m, 'a>(inst: Inst, mut ty: Inst<'m, 'a>, indices: &[u32]) -> Result<Inst<'m, 'a>, Invalid> {
    ensure!(inst, (1..=255).contains(&indices.len()), "this takes from 1 to 255 indices");
    for &index in indices {
        let part = ty.part(index.into()).filter(|_| ty.count().is_none_or(|count| u64::from(index) < count));
        ty = part.ok_or_else(|| inst.breaks(format_args!("type %{} has no part {index}", ty.id)))?;
    }
    Ok(ty)
}

fn match_logically<'m, 'a>(left: Inst<'m, 'a>, right: Inst<'m, 'a>) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![(left, right)];
    while let Some((left, right)) = pending.pop() {
        if left == right || !seen.insert((left.id, right.id)) {
            continue;
        }
        let parts = match (left.op, right.op) {
            (Op::TypeArray, Op::TypeArray) if left.count() == right.count() => 1,
            (Op::TypeStruct, Op::TypeStruct) if left.count() == right.count() => left.args.len(),
            _ => return false,
        };
        pending.extend((0..parts).map(|position| (left.operand(position), right.operand(position))));
    }
    true
}
