//! Declares entry points, with their execution modes and the variables that they and their callees use.

use rspirv::dr::Operand;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, ExecutionMode, ExecutionModel, Op as S};

use super::functions::Summary;
use super::{Emitter, Section, capabilities, string};
use crate::ir::{EntryPoint, SymbolId, Unit};
use crate::reflection::Stage;

impl Emitter<'_> {
    pub(super) fn entry_points(&mut self, units: &[Unit], summaries: &[Summary]) {
        let summaries: FxHashMap<_, _> = units.iter().map(|unit| unit.symbol).zip(summaries).collect();
        if units.iter().all(|unit| unit.entry_point().is_none()) {
            self.require(Capability::Linkage);
        }
        for unit in units {
            let Some(entry) = unit.entry_point() else { continue };
            let (mut whole, mut seen) =
                (Summary { callees: vec![unit.symbol], ..Summary::default() }, FxHashSet::default());
            while let Some(function) = whole.callees.pop() {
                let part = summaries[&function];
                whole.interface.extend(&part.interface);
                whole.callees.extend(part.callees.iter().filter(|&&callee| seen.insert(callee)));
                whole.has_exact_arithmetic |= part.has_exact_arithmetic;
                whole.writes_resources |= part.writes_resources;
            }
            self.entry_point(unit.symbol, entry, whole);
        }
    }

    fn entry_point(&mut self, symbol: SymbolId, entry: &EntryPoint, mut summary: Summary) {
        let (id, symbol) = (self.functions[symbol.index()], &self.module[symbol]);
        let (model, stores) = match entry.stage {
            Stage::Vertex => (ExecutionModel::Vertex, Some("vertexPipelineStoresAndAtomics")),
            Stage::Fragment => (ExecutionModel::Fragment, Some("fragmentStoresAndAtomics")),
            Stage::Compute => (ExecutionModel::GLCompute, None),
            Stage::Kernel => (ExecutionModel::Kernel, None),
            other => unreachable!("no dialect declares the stage {other:?}"),
        };
        self.at = symbol.at;
        if let Some(feature) = stores.filter(|_| summary.writes_resources) {
            self.require_feature(feature, capabilities::NONE);
        }
        summary.interface.sort_unstable();
        summary.interface.dedup();
        self.write(
            Section::EntryPoints,
            S::EntryPoint,
            &[&[model as u32, id][..], &string(&symbol.name), &summary.interface].concat(),
        );

        let mut modes = entry.modes.clone();
        modes.extend(entry.workgroup_size.map(|size| (ExecutionMode::LocalSize, size.to_vec())));
        modes.extend(summary.has_exact_arithmetic.then(|| (ExecutionMode::ContractionOff, Vec::new())));
        modes.sort_by_key(|(mode, literals)| (*mode as u32, literals.clone()));
        modes.dedup();
        for (mode, literals) in modes {
            self.require_any(&mode, &Operand::ExecutionMode(mode).required_capabilities());
            if mode == ExecutionMode::MaximallyReconvergesKHR {
                self.require_feature("shaderMaximalReconvergence", capabilities::RECONVERGENCE);
            }
            self.write(Section::Modes, S::ExecutionMode, &[&[id, mode as u32][..], &literals].concat());
        }
    }
}
