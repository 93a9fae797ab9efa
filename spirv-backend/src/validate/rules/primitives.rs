//! What geometry, task and mesh shaders emit.

use spirv::{Op, StorageClass as Class};

use crate::validate::Verdict;
use crate::validate::module::Inst;
use crate::validate::pattern::Pattern::Unchecked;
use crate::validate::pattern::{INT, UINT32};

pub fn check(inst: Inst) -> Verdict {
    match inst.op {
        Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            ensure!(inst, inst.operand(0).op.is_constant(), "the stream must be a constant");
            inst.expect(Unchecked, &[INT])
        }
        Op::EmitMeshTasksEXT => {
            inst.expect(Unchecked, &[UINT32; 3])?;
            if inst.args.len() > 3 { inst.expect_variable(3, &[Class::TaskPayloadWorkgroupEXT]) } else { Ok(()) }
        }
        Op::SetMeshOutputsEXT => inst.expect(Unchecked, &[UINT32; 2]),
        _ => Ok(()),
    }
}
