//! Which stages make a pipeline, and in what order they run.

use spirv_backend::Error;
use spirv_backend::reflection::Stage::{self, *};

use super::{Part, Word};

const GRAPHICS: &[Stage] = &[Task, Mesh, Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment];
const RAY_TRACING: &[Stage] = &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];

/// The stages of a pipeline are all in one of these.
const KINDS: &[&[Stage]] = &[
    &[Compute],
    &[Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment],
    &[Task, Mesh, Fragment],
    RAY_TRACING,
];

/// Each of the first stages needs one of the second.
const COMPANIONS: &[(&[Stage], &[Stage])] = &[
    (&[TessellationControl], &[TessellationEvaluation]),
    (&[TessellationEvaluation], &[TessellationControl]),
    (&[TessellationControl, Geometry], &[Vertex]),
    (&[Task], &[Mesh]),
    (&[Fragment], &[Vertex, Mesh]),
    (RAY_TRACING, &[RayGeneration]),
];

/// The graphics stages among `parts`, from first to last.
pub(super) fn graphics(parts: &[Part]) -> Vec<&Part> {
    GRAPHICS.iter().filter_map(|&stage| parts.iter().find(|part| part.stage() == stage)).collect()
}

pub(super) fn check(name: &Word, parts: &[Part]) -> Result<(), Error> {
    if parts.is_empty() {
        return Err(name.error("this pipeline has no stages").into());
    }
    for (index, part) in parts.iter().enumerate() {
        if part.stage() == Kernel {
            return Err(part.word.error(format!("{part} is an OpenCL kernel, which no pipeline can hold")).into());
        }
        parts[..index].iter().try_for_each(|earlier| check_pair(earlier, part))?;
    }
    for (dependants, needed) in COMPANIONS {
        if let Some(part) = parts.iter().find(|part| dependants.contains(&part.stage()))
            && !parts.iter().any(|other| needed.contains(&other.stage()))
        {
            let needed: Vec<_> = needed.iter().map(|stage| stage.name()).collect();
            let stage = part.stage().name();
            return Err(part
                .word
                .error(format!("the {stage} stage {part} needs a {} stage", needed.join(" or ")))
                .into());
        }
    }
    Ok(())
}

fn check_pair(earlier: &Part, later: &Part) -> Result<(), Error> {
    let first = earlier.stage();
    let second = later.stage();
    let message = if first == second && !RAY_TRACING.contains(&first) {
        format!("{earlier} and {later} are both {} stages", first.name())
    } else if !KINDS.iter().any(|kind| kind.contains(&first) && kind.contains(&second)) {
        format!("the {} stage {later} cannot run with the {} stage {earlier}", second.name(), first.name())
    } else {
        return Ok(());
    };
    let error = later.word.error(message);
    let has_choice = [earlier, later].iter().any(|part| part.reflection.entry_points.len() > 1);
    Err(if has_choice { error.help("choose one with `{ shader = \"…\", entry-point = \"…\" }`") } else { error }.into())
}
