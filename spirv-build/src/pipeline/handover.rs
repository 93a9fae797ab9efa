//! Checks that a stage is given what it reads: its inputs, and its payload.

use spirv_backend::Diagnostic;
use spirv_backend::reflection::{BlockKind, DataType, Stage, StageBlock, StageVariable};

use super::{Part, agreement, order};
use crate::interface::{place_of, rate_of, scalar};

/// Some stages, and a class of their memory.
type Holder = (&'static [Stage], BlockKind);

/// Who receives a payload, and who may provide it.
const PAYLOADS: [(Holder, Holder); 3] = [
    ((&[Stage::Mesh], BlockKind::TaskPayload), (&[Stage::Task], BlockKind::TaskPayload)),
    ((Stage::ALL, BlockKind::IncomingRayPayload), (Stage::ALL, BlockKind::RayPayload)),
    ((Stage::ALL, BlockKind::IncomingCallableData), (Stage::ALL, BlockKind::CallableData)),
];

pub(super) fn mismatches(parts: &[Part]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for pair in order::graphics(parts).windows(2) {
        found.extend(pair[1].entry().inputs.iter().filter_map(|input| input_mismatch(pair[0], pair[1], input)));
    }
    for (receiver, provider) in PAYLOADS {
        let providers: Vec<_> = blocks(parts, provider).collect();
        found.extend(blocks(parts, receiver).filter_map(|(part, block)| payload_mismatch(part, block, &providers)));
    }
    found
}

fn blocks(parts: &[Part], (stages, kind): Holder) -> impl Iterator<Item = (&Part, &StageBlock)> {
    let holders = parts.iter().filter(|part| stages.contains(&part.stage()));
    let all = holders.flat_map(|part| part.entry().blocks.iter().map(move |block| (part, block)));
    all.filter(move |(_, block)| block.kind == kind)
}

fn input_mismatch(writer: &Part, reader: &Part, input: &StageVariable) -> Option<Diagnostic> {
    let outputs = &writer.entry().outputs;
    let reads = format!("{reader} reads `{}` at {} as {}", input.name, place_of(input), signature(input));
    let is_there = |output: &&StageVariable| (output.location, output.component) == (input.location, input.component);
    // A patch's variable may have the location of a vertex's.
    if outputs.iter().filter(is_there).any(|output| signature(output) == signature(input)) {
        return None;
    }
    let message = match outputs.iter().find(is_there) {
        Some(output) => format!("{reads}, but {writer} writes `{}` there as {}", output.name, signature(output)),
        None => format!("{reads}, but {writer} has no output there"),
    };
    let error = reader.word.error(message);
    match outputs.iter().find(|output| output.name == input.name && !is_there(output)) {
        Some(namesake) => Some(error.help(format!("{writer} writes `{}` at {}", namesake.name, place_of(namesake)))),
        None => Some(error),
    }
}

/// All that Vulkan demands be equal in an output and its input.
fn signature(variable: &StageVariable) -> String {
    fn spell(data: &DataType) -> String {
        match data {
            DataType::Scalar(one) => scalar(*one),
            DataType::Vector(lane, lanes) => format!("{}x{lanes}", scalar(*lane)),
            DataType::Array { element, count, .. } => format!("[{}; {}]", spell(element), count.unwrap_or(0)),
            DataType::Struct { members, .. } => {
                format!("{{ {} }}", members.iter().map(|member| spell(&member.data)).collect::<Vec<_>>().join(", "))
            }
        }
    }
    spell(variable.element()) + &rate_of(variable)
}

/// Which provider will meet a receiver is decided at run time, so any one that fits will do.
fn payload_mismatch(receiver: &Part, block: &StageBlock, providers: &[(&Part, &StageBlock)]) -> Option<Diagnostic> {
    let mut objections = Vec::new();
    for (provider, given) in providers {
        let sizes = [block.data.size(), given.data.size()];
        let [ours, theirs] = match agreement::compare(&block.data, &given.data) {
            Err(difference) => difference,
            Ok(()) if sizes[0] != sizes[1] => sizes.map(|size| format!("{size} bytes")),
            Ok(()) => return None,
        };
        objections.push(format!("it has {ours}, but `{}` of {provider} has {theirs}", given.name));
    }
    let message = format!("no stage gives {receiver} its `{}`", block.name);
    if objections.is_empty() {
        // Where nothing traces or calls, the receiver never runs. A mesh shader always does.
        return (receiver.stage() == Stage::Mesh).then(|| receiver.word.error(message));
    }
    Some(receiver.word.error(format!("{message}: {}", objections.join("; "))))
}
