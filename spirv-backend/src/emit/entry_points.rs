//! Declares entry points, with their execution modes and the variables that they and their callees use.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, ExecutionMode as M, Op as S};

use super::functions::Summary;
use super::{Emitter, Id, Section, capabilities, string};
use crate::grammar::Kind;
use crate::ir::{EntryPoint, Unit};

/// The modes that take a float's width, each with the start of the name of its device property.
const FLOAT_CONTROLS: [(M, &str); 5] = [
    (M::SignedZeroInfNanPreserve, "shaderSignedZeroInfNanPreserve"),
    (M::DenormPreserve, "shaderDenormPreserve"),
    (M::DenormFlushToZero, "shaderDenormFlushToZero"),
    (M::RoundingModeRTE, "shaderRoundingModeRTE"),
    (M::RoundingModeRTZ, "shaderRoundingModeRTZ"),
];

impl Emitter<'_> {
    pub(super) fn entry_points(&mut self, units: &[Unit], summaries: &[Summary]) {
        let summaries: FxHashMap<_, _> = units.iter().map(|unit| unit.symbol).zip(summaries).collect();
        if units.iter().all(|unit| unit.entry_point().is_none()) {
            self.require(Capability::Linkage);
        }
        for unit in units {
            let Some(entry) = unit.entry_point() else { continue };
            let mut whole = Summary { callees: vec![unit.symbol], ..Summary::default() };
            let mut seen = FxHashSet::default();
            while let Some(function) = whole.callees.pop() {
                let part = summaries[&function];
                whole.interface.extend(&part.interface);
                whole.callees.extend(part.callees.iter().filter(|&&callee| seen.insert(callee)));
                whole.strict_widths.extend(&part.strict_widths);
                whole.has_exact_arithmetic |= part.has_exact_arithmetic;
                whole.writes_resources |= part.writes_resources;
            }
            self.at = unit.at;
            self.entry_point(self.functions[&unit.symbol], entry, whole);
        }
    }

    fn entry_point(&mut self, id: Id, entry: &EntryPoint, mut summary: Summary) {
        let facts = entry.stage.facts();
        for feature in
            entry.stage.stores_feature().filter(|_| summary.writes_resources).into_iter().chain(facts.feature)
        {
            self.require_feature(feature, capabilities::NONE);
        }
        summary.interface.sort_unstable();
        summary.interface.dedup();
        self.write(
            Section::EntryPoints,
            S::EntryPoint,
            &[&[facts.model as u32, id][..], &string(&entry.name), &summary.interface].concat(),
        );

        let mut modes = entry.modes.clone();
        match entry.workgroup_size {
            Some(size) if entry.size_constants.iter().any(Option::is_some) => self.specialised_size(id, entry, size),
            size => modes.extend(size.map(|size| (M::LocalSize, size.to_vec()))),
        }
        modes.extend(summary.has_exact_arithmetic.then(|| (M::ContractionOff, Vec::new())));
        modes.extend(summary.strict_widths.iter().map(|&bits| (M::SignedZeroInfNanPreserve, vec![bits])));
        modes.sort_by_key(|(mode, literals)| (*mode as u32, literals.clone()));
        modes.dedup();
        for (mode, literals) in modes {
            self.require_any(&mode, Kind::ExecutionMode.capabilities(mode as u32));
            if mode == M::MaximallyReconvergesKHR {
                self.require_feature("shaderMaximalReconvergence", capabilities::RECONVERGENCE);
            } else if let (Some((_, property)), [bits]) =
                (FLOAT_CONTROLS.iter().find(|(control, _)| *control == mode), &literals[..])
            {
                self.needs.add_property(format!("{property}Float{bits}"));
            }
            self.write(Section::Modes, S::ExecutionMode, &[&[id, mode as u32][..], &literals].concat());
        }
    }

    fn specialised_size(&mut self, id: Id, entry: &EntryPoint, size: [u32; 3]) {
        let extents = [0, 1, 2].map(|axis| match entry.size_constants[axis] {
            Some(constant) => self.constant(constant),
            None => self.word(size[axis]),
        });
        self.require_feature("maintenance4", capabilities::SIZE_BY_ID);
        self.write(Section::Modes, S::ExecutionModeId, &[&[id, M::LocalSizeId as u32][..], &extents].concat());
    }
}
