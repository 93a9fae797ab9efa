//! Explicit layout in Vulkan: what the host can see has offsets and strides, and nothing else does.
//!
//! The alignment asked for is that of the scalar block layout, the most permissive.

use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Op, StorageClass as Class};

use super::types::is_block;
use crate::validate::Verdict;
use crate::validate::module::{Inst, Module};

#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

/// A type's extent, or the type within it that breaks a rule, with that rule.
type Layout = Result<Extent, (u32, &'static str)>;

#[derive(Default)]
struct Layouts {
    /// Filled in the order of the module, which has a type's parts before the type.
    aggregates: FxHashMap<u32, Layout>,
    /// The aggregates with an offset or a stride anywhere in them.
    decorated: FxHashMap<u32, bool>,
}

pub fn check(module: &Module) -> Verdict {
    if !module.is_vulkan() {
        return Ok(());
    }
    let has_addresses = module.has(Capability::PhysicalStorageBufferAddresses);
    let mut layouts = Layouts::default();
    for inst in module.from(1) {
        match inst.op {
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => layouts.record(inst),
            Op::Variable => layouts.variable(inst)?,
            _ if has_addresses && inst.ty().class() == Some(Class::PhysicalStorageBuffer) => {
                layouts.require(inst.ty().pointee())?
            }
            _ => {}
        }
    }
    Ok(())
}

impl Layouts {
    fn record(&mut self, ty: Inst) {
        let (layout, decorated, parts) = if ty.is_array() {
            (self.array(ty), ty.is_decorated(Decoration::ArrayStride), &ty.args[..1])
        } else {
            let has_offset = |member| ty.member_decoration(member, Decoration::Offset).is_some();
            (self.structure(ty), is_block(ty) || (0..ty.args.len() as u32).any(has_offset), ty.args)
        };
        let decorated = decorated || parts.iter().any(|part| self.decorated.get(part) == Some(&true));
        self.aggregates.insert(ty.id, layout);
        self.decorated.insert(ty.id, decorated);
    }

    fn variable(&self, inst: Inst) -> Verdict {
        let module = inst.module;
        let data = inst.ty().pointee();
        let explicit_workgroup = module.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
        let forbidden = match inst.ty().class() {
            Some(Class::Uniform | Class::StorageBuffer | Class::PushConstant | Class::ShaderRecordBufferKHR) => {
                return self.block(inst);
            }
            Some(Class::Workgroup) if explicit_workgroup => return self.block(inst),
            Some(Class::Function | Class::Private) => module.version >= 5,
            Some(Class::Workgroup | Class::UniformConstant) => true,
            _ => false,
        };
        let decorated = self.decorated.get(&data.id) == Some(&true);
        ensure!(inst, !(forbidden && decorated), "in Vulkan, this class takes no explicit layout");
        Ok(())
    }

    fn block(&self, variable: Inst) -> Verdict {
        let data = variable.ty().pointee();
        let block = data.without_arrays();
        if !is_block(block) {
            return Ok(());
        }
        ensure!(data, data == block || !data.is_decorated(Decoration::ArrayStride), "an array of blocks has no stride");
        self.require(block)
    }

    fn require(&self, ty: Inst) -> Verdict {
        self.of(ty).map(drop).map_err(|(id, rule)| ty.module.def(id).breaks(format_args!("{rule}")))
    }

    fn of(&self, ty: Inst) -> Layout {
        if let Some(&layout) = self.aggregates.get(&ty.id) {
            return layout;
        }
        // A matrix takes at least this much. Its strides are decorations of the struct around it.
        let (count, column) = if ty.op == Op::TypeMatrix { (ty.arg(1), ty.operand(0)) } else { (1, ty) };
        let alignment = if ty.class().is_some() { 8 } else { u64::from(column.width() / 8).max(1) };
        Ok(Extent { size: (alignment * u64::from(column.lanes())).saturating_mul(count.into()), alignment })
    }

    fn array(&self, ty: Inst) -> Layout {
        let element = self.of(ty.operand(0))?;
        let stride =
            u64::from(ty.decoration(Decoration::ArrayStride).ok_or((ty.id, "this array needs an ArrayStride"))?);
        if stride == 0 || stride < element.size || stride % element.alignment != 0 {
            return Err((ty.id, "the stride must be aligned for the element, and leave room for it"));
        }
        let size =
            ty.count().map_or(0, |count| stride.saturating_mul(count.saturating_sub(1)).saturating_add(element.size));
        Ok(Extent { size, ..element })
    }

    fn structure(&self, ty: Inst) -> Layout {
        let mut members = Vec::with_capacity(ty.args.len());
        for member in 0..ty.args.len() as u32 {
            let decoration = |decoration| ty.member_decoration(member, decoration);
            let offset = decoration(Decoration::Offset).ok_or((ty.id, "each member of this struct needs an Offset"))?;
            let part = ty.operand(member as usize);
            let ordered = || decoration(Decoration::RowMajor).or(decoration(Decoration::ColMajor));
            if part.without_arrays().op == Op::TypeMatrix
                && decoration(Decoration::MatrixStride).and(ordered()).is_none()
            {
                return Err((ty.id, "a matrix member needs a MatrixStride, and RowMajor or ColMajor"));
            }
            let mut extent = self.of(part)?;
            if part.op == Op::TypeMatrix
                && let Some(stride) = decoration(Decoration::MatrixStride).map(u64::from)
            {
                if stride % extent.alignment != 0 {
                    return Err((ty.id, "a MatrixStride must be aligned for the matrix's scalars"));
                }
                let columns = u64::from(part.arg(1));
                let rows = u64::from(part.operand(0).lanes());
                let row_major = decoration(Decoration::RowMajor).is_some();
                if stride < extent.alignment * if row_major { columns } else { rows } {
                    return Err((ty.id, "a MatrixStride must leave room for a row or a column"));
                }
                extent.size = if row_major {
                    rows.saturating_sub(1) * stride + columns * extent.alignment
                } else {
                    columns * stride
                };
            }
            // Khronos' validator takes the largest offset to mean "unknown".
            if offset != u32::MAX {
                members.push((u64::from(offset), extent));
            }
        }
        members.sort_by_key(|&(offset, _)| offset);
        let mut whole = Extent { size: 0, alignment: 1 };
        for (offset, member) in members {
            if offset < whole.size || offset % member.alignment != 0 {
                return Err((ty.id, "each member must be aligned, and overlap no other"));
            }
            whole =
                Extent { size: offset.saturating_add(member.size), alignment: whole.alignment.max(member.alignment) };
        }
        Ok(whole)
    }
}
