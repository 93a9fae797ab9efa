//! What depends on an entry point's stage.
//!
//! Afterwards each entry point uses only what its stage has, and has the modes and decorations that Vulkan then asks.

mod built_ins;
mod features;
pub mod interface;
pub mod modes;
pub mod table;

pub use built_ins::{builtin_by_name, builtin_type};

use spirv::{BuiltIn as B, Decoration, Dim, Op as S, Scope, StorageClass};

use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Context, EntryPoint, Exit, Function, Op, Rewrite, Role, Transfer, Unit, Value};
use crate::reflection::Stage;
use table::{CONTROL, FRAGMENT, NONE, Stages, WITH_WORKGROUPS};

fn require(stage: Stage, wanted: Stages, what: &str) -> Fallible {
    match wanted.has(stage) {
        true => Ok(()),
        false if wanted == NONE => Err(fault!("{what} exists in no stage")),
        false => Err(fault!("{what} needs the {} stage, and this is a {} shader", wanted.describe(), stage.in_words())),
    }
}

/// Makes a shader's workgroup size a constant.
pub fn fix_workgroup_size(b: &mut Builder, entry: Option<&EntryPoint>) -> Fallible {
    if !b.f.has_had(|inst| inst.op == Op::BuiltIn(B::WorkgroupSize)) {
        return Ok(());
    }
    b.rewrite(&mut |b, value| {
        if b.f[value].op != Op::BuiltIn(B::WorkgroupSize) {
            return Ok(Rewrite::Keep);
        }
        let Some((entry, size)) = entry.and_then(|entry| Some((entry, entry.workgroup_size?))) else {
            return Ok(Rewrite::Replace(b.fail(fault!("only a compute shader has a workgroup size"), b.f[value].ty)));
        };
        let lanes = [0, 1, 2].map(|axis| entry.size_constants[axis].unwrap_or_else(|| b.word(size[axis])));
        Ok(Rewrite::Replace(b.gather(&lanes)))
    })
}

/// Before SPIR-V 1.6 a discard needs an extension unless it can be a kill, which is so when no neighbour needs the
/// invocation. There the built-in does not tell of a demotion either, and an instruction does.
pub fn lower_discards(b: &mut Builder) -> Fallible {
    let demotes = |op: Op| op.opcode() == Some(S::DemoteToHelperInvocation);
    if b.cx.platform.has_spirv(6) || !b.f.has_had(|inst| demotes(inst.op)) {
        return Ok(());
    }
    let live = b.f.live_insts();
    if !live.iter().any(|&value| demotes(b.f[value].op)) {
        return Ok(());
    }
    // WGSL's `discard`, which naga reads a kill as, demotes.
    let kills = b.cx.platform.is_wgpu() || !live.iter().any(|&value| b.f[value].op.is_convergent());
    b.rewrite(&mut |b, value| {
        Ok(match b.f[value].op {
            op if demotes(op) && kills => {
                b.spirv(S::Kill, b.f[value].ty, &[]);
                b.leave(Exit::last(Transfer::Ended));
                Rewrite::Remove
            }
            Op::BuiltIn(B::HelperInvocation) if !kills => {
                Rewrite::Replace(b.spirv(S::IsHelperInvocationEXT, b.f[value].ty, &[]))
            }
            _ => Rewrite::Keep,
        })
    })
}

/// A patch can wait as a workgroup does, but under GLSL's memory model the next scope of memory is the device.
pub fn widen_patch_barriers(cx: &mut Context, unit: &mut Unit) {
    if unit.stage() != Some(Stage::TessellationControl) {
        return;
    }
    let b = &mut Builder::new(cx, &mut unit.function);
    for value in b.f.live_insts() {
        if matches!(b.f[value].op.opcode(), Some(S::ControlBarrier | S::MemoryBarrier))
            && let [.., memory, _] = *b.f.operands(value)
            && b.number(memory) == Some(Scope::Workgroup as u64)
        {
            let position = b.f.operands(value).len() - 2;
            b.f.operands_mut(value)[position] = b.word(Scope::Device as u32);
        }
    }
}

pub fn check(cx: &mut Context, unit: &mut Unit) -> Fallible {
    let variables = unit.variables(cx);
    let (Role::Entry(entry), f) = (&mut unit.role, &unit.function) else { return Ok(()) };
    for value in f.live_insts() {
        check_instruction(cx, entry, f, value).map_err(|fault| fault.at(f[value].at))?;
    }
    for single in features::SINGLE {
        if let Some(&second) = variables.iter().filter(|&&root| single.has(&cx[root].class)).nth(1) {
            let fault = fault!("an entry point has at most one {}", single.what);
            return Err(fault.help("merge them into one struct").at(cx[second].at));
        }
    }
    for &root in &variables {
        let is_subpass = cx.types.image(cx[root].ty).is_some_and(|image| image.dim == Dim::DimSubpassData);
        let verdict = match features::find(features::CLASSES, cx[root].class) {
            Some(feature) => require(entry.stage, feature.stages, feature.what),
            None if cx[root].is_stage_variable() => interface::connect(cx, entry, root),
            None if is_subpass && cx[root].decoration(Decoration::InputAttachmentIndex).is_none() => {
                let fault = fault!("the subpass input `{}` needs an attachment index", cx[root].name);
                Err(fault.help("end its handle's name in ` InputAttachmentIndex=0`"))
            }
            None if is_subpass => require(entry.stage, FRAGMENT, "a subpass input"),
            None => Ok(()),
        };
        verdict.map_err(|fault| fault.at(cx[root].at))?;
    }
    interface::check_overlaps(cx, entry.stage, &variables)
}

fn check_instruction(cx: &Context, entry: &mut EntryPoint, f: &Function, value: Value) -> Fallible {
    let stage = entry.stage;
    let op = f[value].op;
    let is_workgroup = |&scope: &Value| cx.constants.number(scope) == Some(Scope::Workgroup as u64);
    let accessed_class = || {
        let pointer = f.operands(value)[0];
        cx.types.pointer_class(if pointer.is_constant() { cx.constants.ty(pointer) } else { f[pointer].ty })
    };
    let check = |feature: Option<(Stages, &str)>| feature.map_or(Ok(()), |(stages, what)| require(stage, stages, what));
    match (op, op.opcode()) {
        (Op::BuiltIn(builtin), _) => {
            check(built_ins::row(builtin).map(|row| row.readers).zip(Some(&format!("the built-in {builtin:?}"))))
        }
        (_, Some(S::ControlBarrier | S::MemoryBarrier)) if f.operands(value).iter().any(is_workgroup) => {
            require(stage, WITH_WORKGROUPS.or(CONTROL), "a workgroup's barrier")
        }
        _ if op.takes_derivatives() && WITH_WORKGROUPS.has(stage) => modes::group_for_derivatives(entry),
        _ if op.takes_derivatives() => require(stage, FRAGMENT, "a derivative, or a sample without a level,"),
        (_, Some(S::Load)) if stage == Stage::Mesh && accessed_class() == Some(StorageClass::Output) => {
            let fault = fault!("a mesh shader cannot read its outputs, nor write part of a number in them");
            Err(fault.help("compute the value in a local variable, and store it once"))
        }
        (_, Some(S::Store)) => {
            let feature = accessed_class().and_then(|class| features::find(features::WRITES, class));
            check(feature.map(|feature| (feature.stages, feature.what)))
        }
        (_, Some(opcode)) => {
            check(features::find(features::INSTRUCTIONS, opcode).map(|feature| (feature.stages, feature.what)))
        }
        (_, None) => Ok(()),
    }
}
