//! What depends on an entry point's stage.
//!
//! Afterwards each entry point uses only what its stage has, and has the modes and decorations that Vulkan then asks.

use spirv::{BuiltIn as B, Decoration as D, ExecutionMode, Op as S, Scope, StorageClass};

use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Cfg, Context, EntryPoint, Exit, Function, Op, Rewrite, Role, RootId, Transfer, Type, Unit};
use crate::reflection::{Scalar, Stage};

/// The built-in inputs that only one stage has.
const BUILT_INS: [(Stage, &[B]); 4] = [
    (
        Stage::Compute,
        &[
            B::GlobalInvocationId,
            B::LocalInvocationId,
            B::LocalInvocationIndex,
            B::WorkgroupId,
            B::NumWorkgroups,
            B::WorkgroupSize,
            B::SubgroupId,
            B::NumSubgroups,
        ],
    ),
    (Stage::Vertex, &[B::VertexIndex, B::InstanceIndex, B::BaseVertex, B::BaseInstance, B::DrawIndex]),
    (
        Stage::Fragment,
        &[
            B::FragCoord,
            B::FrontFacing,
            B::HelperInvocation,
            B::PointCoord,
            B::SampleId,
            B::SamplePosition,
            B::PrimitiveId,
            B::Layer,
            B::ViewportIndex,
            B::ShadingRateKHR,
            B::FullyCoveredEXT,
            B::BaryCoordKHR,
            B::BaryCoordNoPerspKHR,
        ],
    ),
    (Stage::Kernel, &[B::WorkDim, B::GlobalLinearId, B::EnqueuedWorkgroupSize, B::NumEnqueuedSubgroups]),
];

/// Makes a shader's workgroup size a constant. Before SPIR-V 1.6 a discard needs an extension unless it can be a kill,
/// which is so when no neighbour needs the invocation.
pub fn specialise(cx: &mut Context, unit: &mut Unit) -> Fallible {
    let size = unit.entry_point().and_then(|entry| entry.workgroup_size);
    let b = &mut Builder::new(cx, &mut unit.function);
    if !b.f.has_had(|inst| matches!(inst.op, Op::BuiltIn(B::WorkgroupSize) | Op::Spirv(S::DemoteToHelperInvocation))) {
        return Ok(());
    }
    let kills = !b.cx.platform.has_spirv(6) && !b.f.has_had(|inst| inst.op.is_convergent());
    b.rewrite(&mut |b, value| match (b.f[value].op, size) {
        (Op::BuiltIn(B::WorkgroupSize), Some(size)) => {
            let lanes = size.map(|extent| b.word(extent));
            Ok(Rewrite::Replace(b.gather(&lanes)))
        }
        (Op::BuiltIn(B::WorkgroupSize), None) => {
            Ok(Rewrite::Replace(b.fail(fault!("only a compute shader has a workgroup size"), Type::I32.with_lanes(3))))
        }
        (Op::Spirv(S::DemoteToHelperInvocation), _) if kills => {
            b.end(Exit::new(Transfer::Kill, None, Vec::new()));
            b.block = b.f.add_block();
            Ok(Rewrite::Remove)
        }
        _ => Ok(Rewrite::Keep),
    })
}

pub fn check(cx: &mut Context, unit: &mut Unit) -> Fallible {
    if !cx.platform.has_spirv(6) {
        ask_for_demotion(&mut unit.function);
    }
    let variables = unit.variables(cx);
    let (Role::Entry(entry), f) = (&mut unit.role, &unit.function) else { return Ok(()) };
    let order = Cfg::of(f).order;
    let require = |own: Stage, wanted: Stage, what: &str| match own == wanted {
        true => Ok(()),
        false => Err(fault!("{what} needs the {} stage, and this is a {} shader", name(wanted), name(own))),
    };
    for value in f.insts_in(&order) {
        let is_workgroup = |&scope| cx.constants.number(scope) == Some(Scope::Workgroup as u64);
        let verdict = match f[value].op {
            Op::BuiltIn(builtin) => (BUILT_INS.iter().find(|row| row.1.contains(&builtin)))
                .map_or(Ok(()), |row| require(entry.stage, row.0, &format!("the built-in {builtin:?}"))),
            Op::Spirv(S::DemoteToHelperInvocation) => require(entry.stage, Stage::Fragment, "a discard"),
            Op::Spirv(S::ControlBarrier | S::MemoryBarrier) if f.operands(value).iter().any(is_workgroup) => {
                require(entry.stage, Stage::Compute, "a workgroup's barrier")
            }
            op if op.takes_derivatives() && entry.stage == Stage::Compute => group_for_derivatives(entry),
            op if op.takes_derivatives() => {
                require(entry.stage, Stage::Fragment, "a derivative, or a sample without a level,")
            }
            _ => Ok(()),
        };
        verdict.map_err(|fault| fault.at(f[value].at))?;
    }
    for exit in order.iter().map(|&block| &f[block].exit).filter(|exit| exit.transfer == Transfer::Kill) {
        require(entry.stage, Stage::Fragment, "a discard").map_err(|fault| fault.at(exit.at))?;
    }
    let mut push_constants = variables.iter().filter(|&&root| cx[root].class == StorageClass::PushConstant);
    if let Some(&second) = push_constants.nth(1) {
        return Err(fault!("an entry point has at most one block of push constants")
            .help("merge them into one struct")
            .at(cx[second].at));
    }
    for root in variables {
        let verdict = match cx[root].class {
            StorageClass::Workgroup => require(entry.stage, Stage::Compute, "workgroup memory"),
            StorageClass::Input | StorageClass::Output => connect(cx, entry, root),
            _ => Ok(()),
        };
        verdict.map_err(|fault| fault.at(cx[root].at))?;
    }
    Ok(())
}

fn name(stage: Stage) -> String {
    format!("{stage:?}").to_lowercase()
}

fn add_mode(entry: &mut EntryPoint, mode: ExecutionMode) {
    if !entry.modes.iter().any(|(own, _)| *own == mode) {
        entry.modes.push((mode, Vec::new()));
    }
}

/// HLSL's rule: a workgroup of one row forms quads from runs of four, and any other from squares.
fn group_for_derivatives(entry: &mut EntryPoint) -> Fallible {
    let mode = match entry.workgroup_size {
        Some([x, 1, 1]) if x % 4 == 0 => ExecutionMode::DerivativeGroupLinearKHR,
        Some([x, y, _]) if x % 2 == 0 && y % 2 == 0 => ExecutionMode::DerivativeGroupQuadsKHR,
        _ => {
            let fault = fault!("derivatives need a workgroup that divides into quads");
            return Err(fault.help("make its width and height even, or give it one row of a multiple of four"));
        }
    };
    add_mode(entry, mode);
    Ok(())
}

fn connect(cx: &mut Context, entry: &mut EntryPoint, root: RootId) -> Fallible {
    let root = &mut cx[root];
    let never_interpolated = [Scalar::Int(16), Scalar::Int(32), Scalar::Int(64), Scalar::Float(64)];
    match (root.decoration(D::BuiltIn), root.decoration(D::Location)) {
        _ if entry.stage == Stage::Compute => {
            return Err(fault!("a compute shader has no inputs or outputs besides built-ins"));
        }
        (None, None) => {
            let fault = fault!("`@{}` has neither a location nor a built-in", root.name);
            return Err(fault.help("attach `!spirv.Decorations`, where `!{i32 30, i32 0}` is location 0"));
        }
        (Some(builtin), _) if builtin == B::FragDepth as u32 => add_mode(entry, ExecutionMode::DepthReplacing),
        (Some(builtin), _) if builtin == B::FragStencilRefEXT as u32 => {
            add_mode(entry, ExecutionMode::StencilRefReplacingEXT)
        }
        _ => {}
    }
    let is_flat = root.data.as_ref().is_some_and(|data| never_interpolated.iter().any(|&scalar| data.holds(scalar)));
    if is_flat && entry.stage == Stage::Fragment && root.class == StorageClass::Input {
        root.decorate(D::Flat, &[]);
    }
    Ok(())
}

/// Before SPIR-V 1.6 the built-in does not tell of a demotion, and an instruction does.
fn ask_for_demotion(f: &mut Function) {
    let insts = f.insts_in(&Cfg::of(f).order);
    if insts.iter().any(|&value| f[value].op == Op::Spirv(S::DemoteToHelperInvocation)) {
        for value in insts {
            if f[value].op == Op::BuiltIn(B::HelperInvocation) {
                f[value].op = Op::Spirv(S::IsHelperInvocationEXT);
            }
        }
    }
}
