//! Tracing rays from a pipeline, and ray queries.

use spirv::{Op, StorageClass as Class};

use super::built_ins::is_transform;
use crate::validate::Verdict;
use crate::validate::module::Inst;
use crate::validate::pattern::Pattern::{Declared, PointerTo, Unchecked};
use crate::validate::pattern::*;

const SCENE: Pattern = Declared(Op::TypeAccelerationStructureKHR);
const QUERY: Pattern = PointerTo(&Declared(Op::TypeRayQueryKHR));
const POINT: Pattern = FLOAT32.lanes(3);

pub fn check(inst: Inst) -> Verdict {
    use Op::*;
    match inst.op {
        TraceRayKHR => {
            inst.expect(Unchecked, &[SCENE, INT32, INT32, INT32, INT32, INT32, POINT, FLOAT32, POINT, FLOAT32])?;
            inst.expect_variable(10, &[Class::RayPayloadKHR, Class::IncomingRayPayloadKHR])
        }
        ExecuteCallableKHR => {
            inst.expect(Unchecked, &[UINT32])?;
            inst.expect_variable(1, &[Class::CallableDataKHR, Class::IncomingCallableDataKHR])
        }
        ReportIntersectionKHR => inst.expect(BOOL, &[FLOAT32, UINT32]),
        ConvertUToAccelerationStructureKHR => {
            let address = inst.type_of(0);
            let fits = UINT.bits(64).matches(address) || UINT32.lanes(2).matches(address);
            ensure!(inst, fits, "an address is an unsigned integer of 64 bits, or two of 32");
            inst.expect(SCENE, &[])
        }

        RayQueryInitializeKHR => inst.expect(Unchecked, &[QUERY, SCENE, INT32, INT32, POINT, FLOAT32, POINT, FLOAT32]),
        RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR | RayQueryGenerateIntersectionKHR => {
            inst.expect(Unchecked, &[QUERY, FLOAT32])
        }
        RayQueryProceedKHR | RayQueryGetIntersectionFrontFaceKHR | RayQueryGetIntersectionCandidateAABBOpaqueKHR => {
            ask(inst, BOOL)
        }
        RayQueryGetRayTMinKHR | RayQueryGetIntersectionTKHR => ask(inst, FLOAT32),
        RayQueryGetRayFlagsKHR
        | RayQueryGetIntersectionTypeKHR
        | RayQueryGetIntersectionInstanceCustomIndexKHR
        | RayQueryGetIntersectionInstanceIdKHR
        | RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | RayQueryGetIntersectionGeometryIndexKHR
        | RayQueryGetIntersectionPrimitiveIndexKHR => ask(inst, INT32),
        RayQueryGetWorldRayOriginKHR
        | RayQueryGetWorldRayDirectionKHR
        | RayQueryGetIntersectionObjectRayOriginKHR
        | RayQueryGetIntersectionObjectRayDirectionKHR => ask(inst, POINT),
        RayQueryGetIntersectionBarycentricsKHR => ask(inst, FLOAT32.lanes(2)),
        RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR => {
            ensure!(inst, is_transform(inst.ty()), "the result must be a matrix of four columns of three floats");
            ask(inst, Unchecked)
        }
        RayQueryGetIntersectionTriangleVertexPositionsKHR => {
            let corners = inst.ty();
            ensure!(
                inst,
                corners.count() == Some(3) && POINT.matches(corners.operand(0)),
                "the result must be three points"
            );
            ask(inst, Declared(TypeArray))
        }
        _ => Ok(()),
    }
}

/// Reads from a query. A second operand chooses between the candidate and the committed intersection.
fn ask(inst: Inst, result: Pattern) -> Verdict {
    ensure!(inst, inst.args.len() < 2 || inst.operand(1).op.is_constant(), "the intersection must be a constant");
    inst.expect(result, &[QUERY, INT32])
}
