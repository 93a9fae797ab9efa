//! The module `pipelines`, with a module for each.

use super::rust::{constant, open_module};
use super::structs::{self, Shared};
use super::values::{Values, quote, slice};
use super::{Code, emit};
use crate::names::{code_span, snake_case};
use crate::pipeline::layout::Resource;
use crate::pipeline::{MODULE, Part, Pipeline};

const ROOT: &str = "super::super::";

pub(super) fn declare(code: &mut Code, pipelines: &[Pipeline], derives: &str, shared: &mut Shared) {
    if !pipelines.is_empty() {
        open_module(code, "The pipelines that `spirv.toml` declares.", MODULE);
        for pipeline in pipelines {
            let path = [MODULE.to_owned(), snake_case(&pipeline.name)];
            shared.append(code, &path, &module(pipeline, &path[1], derives));
        }
        code.close();
    }
    let all = slice(pipelines, |pipeline| format!("self::{MODULE}::{}::PIPELINE", snake_case(&pipeline.name)));
    emit!(code, "\n/// Every pipeline.\n#[allow(dead_code)]\npub const PIPELINES: &[Pipeline] = {all};");
}

fn module(pipeline: &Pipeline, identifier: &str, derives: &str) -> String {
    let Pipeline { name, parts, layout, requirements, vertex_buffers } = pipeline;
    let values = Values { root: ROOT };
    let mut code = Code { text: String::new(), depth: 1 };
    open_module(&mut code, &format!("The pipeline {}.", code_span(name)), identifier);
    let mut declare = |doc, name_and_type: &str, value: &str| constant(&mut code, doc, name_and_type, value);
    declare("Its name in `spirv.toml`.", "NAME: &str", &quote(name));

    let stage = |part: &Part| {
        let shader = path_of(part);
        format!(
            "{ROOT}PipelineStage {{ shader: &{shader}::SHADER, entry_point: {shader}::ENTRY_POINTS[{}] }}",
            part.index
        )
    };
    declare("In the order of their declaration.", &format!("STAGES: &[{ROOT}PipelineStage]"), &slice(parts, stage));

    let resource = |&Resource { user, index }: &Resource| format!("{}::DESCRIPTORS[{index}]", path_of(&parts[user]));
    declare(
        "The bindings and push constants of all stages.",
        &format!("LAYOUT: {ROOT}Layout"),
        &values.layout(layout, resource),
    );
    declare(
        "What the device must offer.",
        &format!("REQUIREMENTS: {ROOT}Requirements"),
        &values.requirements(requirements),
    );

    let buffers = slice(vertex_buffers, |buffer| values.vertex_buffer(buffer));
    declare(
        "The vertex shader's inputs. An index here is a binding.",
        &format!("VERTEX_BUFFERS: &[{ROOT}VertexBuffer]"),
        &buffers,
    );

    let fields =
        "name: NAME, stages: STAGES, layout: LAYOUT, requirements: REQUIREMENTS, vertex_buffers: VERTEX_BUFFERS";
    declare("All of the above.", &format!("PIPELINE: {ROOT}Pipeline"), &format!("{ROOT}Pipeline {{ {fields} }}"));
    structs::declare_each(&mut code, vertex_buffers.iter().map(|buffer| &buffer.element), derives);
    code.close();
    code.text
}

fn path_of(part: &Part) -> String {
    format!("{ROOT}{}", part.shader.modules.join("::"))
}
