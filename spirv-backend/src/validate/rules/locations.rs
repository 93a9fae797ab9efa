//! The locations of an entry point's inputs and outputs.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, StorageClass as Class};

use super::entry_points::EntryPoint;
use super::stages::{CONTROL, FRAGMENT, GEOMETRY, MESH, TESSELLATION};
use crate::validate::Verdict;
use crate::validate::module::{Inst, WHOLE};

/// Locations beyond this, which no device has, are not checked for overlap.
const MAX_LOCATION: u32 = 4096;
const ALL_COMPONENTS: u8 = 0b1111;

/// Whether a variable is wrapped in an array of vertices or primitives, which takes no locations.
pub fn is_arrayed(variable: Inst, entry: &EntryPoint) -> bool {
    match variable.ty().class() {
        _ if is_per_patch(variable) || variable.is_decorated(Decoration::PerTaskNV) => false,
        Some(Class::Input) if entry.is(FRAGMENT) => variable.is_decorated(Decoration::PerVertexKHR),
        Some(Class::Input) => entry.is(TESSELLATION | GEOMETRY),
        Some(Class::Output) => entry.is(CONTROL | MESH),
        _ => false,
    }
}

fn is_per_patch(variable: Inst) -> bool {
    let block = variable.ty().pointee().without_arrays();
    variable.is_decorated(Decoration::Patch) || block.member_decoration(0, Decoration::Patch).is_some()
}

/// Variables compete for locations only where all of this is equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Space {
    class: u32,
    per_patch: bool,
    blend_index: u32,
    stream: u32,
}

/// The components that are taken, at each location.
#[derive(Default)]
pub struct Locations(FxHashMap<(Space, u32), u8>);

impl Locations {
    pub fn add(&mut self, variable: Inst, entry: &EntryPoint) -> Verdict {
        let mut data = variable.ty().pointee();
        if is_arrayed(variable, entry) {
            ensure!(variable, data.is_array(), "in this stage, this must be an array of vertices or primitives");
            data = data.operand(0);
        }
        if variable.is_decorated(Decoration::Location) {
            return self.take(variable, variable, WHOLE, data);
        }
        let block = data.without_arrays();
        ensure!(variable, block.is_decorated(Decoration::Block), "this needs a Location");
        (0..block.args.len()).try_for_each(|member| self.take(variable, block, member as u32, block.operand(member)))
    }

    /// Takes room for a variable, or for one member of its block.
    fn take(&mut self, variable: Inst, decorated: Inst, member: u32, data: Inst) -> Verdict {
        let Some(first) = decorated.member_decoration(member, Decoration::Location) else {
            return Err(variable.breaks(format_args!("this needs a Location")));
        };
        let component = decorated.member_decoration(member, Decoration::Component).unwrap_or(0);
        let element = data.without_arrays();
        let fits = component == 0 || element.width() != 0 && component.saturating_add(components(element)) <= 4;
        ensure!(variable, fits, "the components overflow their location");
        let space = Space {
            class: variable.arg(0),
            per_patch: is_per_patch(variable),
            blend_index: variable.decoration(Decoration::Index).unwrap_or(0),
            stream: variable.decoration(Decoration::Stream).unwrap_or(0),
        };
        for (location, mask) in (first..MAX_LOCATION).zip(masks(data)) {
            // Only numbers and vectors, and arrays of them, can share a location.
            let mask = if element.width() == 0 { ALL_COMPONENTS } else { mask << component };
            let taken = self.0.entry((space, location)).or_default();
            ensure!(variable, *taken & mask == 0, "location {location} is taken");
            *taken |= mask;
        }
        Ok(())
    }
}

fn components(vector: Inst) -> u32 {
    vector.lanes().min(4) * vector.width().div_ceil(32).clamp(1, 2)
}

/// The components that a type fills in each of its locations.
fn masks(data: Inst) -> Vec<u8> {
    let mut masks = Vec::new();
    // Each type comes with the number of its parts that are done.
    let mut pending = vec![(data, 0)];
    for _ in 0..4 * MAX_LOCATION {
        let Some((ty, done)) = pending.pop() else { break };
        if !matches!(ty.op, Op::TypeArray | Op::TypeMatrix | Op::TypeStruct) {
            let filled = ((1_u32 << components(ty)) - 1) as u8;
            masks.extend([filled & ALL_COMPONENTS, filled >> 4].into_iter().filter(|&mask| mask != 0));
        } else if let Some(part) = ty.part(done).filter(|_| done < ty.count().unwrap_or(1)) {
            pending.extend([(ty, done + 1), (part, 0)]);
        }
    }
    masks
}
