//! Checks that the stages agree on each binding, and on the push constants.

use spirv_backend::Diagnostic;
use spirv_backend::reflection::{Descriptor, ImageView};

use super::Part;
use super::agreement::{self, Difference};
use super::layout::{Layout, Resource, common_kind};
use crate::interface::{view, wgpu_access};

pub(super) fn conflicts(parts: &[Part], layout: &Layout) -> Vec<Diagnostic> {
    let is_for_wgpu = parts.iter().any(|part| part.reflection.requirements.is_for_wgpu);
    let compare = if is_for_wgpu { compare_for_wgpu } else { compare };
    let mut found = Vec::new();
    for binding in &layout.bindings {
        let resolve = |&Resource { user, index }: &Resource| (&parts[user], &parts[user].reflection.descriptors[index]);
        let users: Vec<_> = binding.resources.iter().map(resolve).collect();
        let place = format!("set {} binding {}", binding.set, binding.binding);
        let conflict = first_conflict(&place, &users, |descriptor| &descriptor.name, compare);
        found.extend(conflict.map(|error| error.help("declare them alike, or give each a binding of its own")));
    }
    let users: Vec<_> =
        parts.iter().filter_map(|part| Some((part, part.reflection.push_constants.as_ref()?))).collect();
    let conflict =
        first_conflict("the push constants", &users, |block| &block.name, |a, b| agreement::compare(&a.data, &b.data));
    found.extend(conflict.map(|error| error.help("all stages read one range: declare the same struct in each")));
    found
}

/// Within one module, several views of the same memory are deliberate.
fn first_conflict<T: PartialEq>(
    place: &str,
    users: &[(&Part, &T)],
    name: impl Fn(&T) -> &String,
    compare: impl Fn(&T, &T) -> Result<(), Difference>,
) -> Option<Diagnostic> {
    let declares = |part: &Part, item: &T| users.iter().any(|user| user.0.shader == part.shader && user.1 == item);
    for (index, &(later, second)) in users.iter().enumerate() {
        for &(earlier, first) in &users[..index] {
            if !declares(earlier, second)
                && !declares(later, first)
                && let Err([one, other]) = compare(first, second)
            {
                let first = format!("`{}` in {earlier} has {one}", name(first));
                let second = format!("`{}` in {later} has {other}", name(second));
                return Some(later.word.error(format!("the stages disagree about {place}: {first}, but {second}")));
            }
        }
    }
    None
}

fn compare(first: &Descriptor, second: &Descriptor) -> Result<(), Difference> {
    let both = [first, second];
    let is_unbounded = both.iter().all(|descriptor| descriptor.count.is_none());
    let is_heap = is_unbounded && both.iter().all(|descriptor| descriptor.implicit);
    if common_kind(first.kind, second.kind).is_none() && !is_heap {
        return Err(both.map(|descriptor| format!("the type {}", descriptor.kind.name())));
    }
    // Each stage may take its own sort of element from such an array.
    if is_unbounded {
        return Ok(());
    }
    if first.name != second.name && (first.implicit || second.implicit) {
        let how = |it: &Descriptor| if it.implicit { "it from the compiler" } else { "it from its declaration" };
        return Err(both.map(|descriptor| how(descriptor).to_owned()));
    }
    if let Some((one, other)) = first.image.as_ref().zip(second.image.as_ref())
        && !can_share_a_view(one, other)
    {
        return Err([one, other].map(|image| format!("the view {}", view(image))));
    }
    match first.contents.as_ref().zip(second.contents.as_ref()) {
        Some((one, other)) => agreement::compare(one, other),
        None => Ok(()),
    }
}

fn compare_for_wgpu(first: &Descriptor, second: &Descriptor) -> Result<(), Difference> {
    compare(first, second)?;
    let [one, other] = [first, second].map(|it| format!("wgpu's {} for {}", it.kind.name(), wgpu_access(it)));
    if one == other { Ok(()) } else { Err([one, other]) }
}

fn can_share_a_view(first: &ImageView, second: &ImageView) -> bool {
    let shape = |view: &ImageView| (view.dimension, view.arrayed, view.multisampled, view.channel, view.signed);
    let has_any_format = [first, second].iter().any(|view| view.format == "Unknown");
    shape(first) == shape(second) && (has_any_format || first.format == second.format)
}
