//! One dispatch, draw or trace.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::time::{Duration, Instant};

use ash::vk;

use super::device::{Layer, Request};
use super::session::Session;
use super::upload::Uploads;
use super::{Module, Resource};

const MOST_STAGES: usize = 16;

/// What a pass starts.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "Vulkan's own terms")]
pub enum Work {
    Dispatch([u32; 3]),
    Draw {
        vertices: u32,
        instances: u32,
    },
    /// Workgroups of a task shader, or else of a mesh shader.
    DrawMeshes([u32; 3]),
    /// Miss shaders, callable shaders and hit groups are numbered in their order. A closest-hit shader ends its group.
    Trace([u32; 3]),
}

/// Everything about a pass but its shaders.
pub struct Pass<'r> {
    pub(super) work: Work,
    /// By set and binding. The layout comes from these, and reflection is checked against them.
    pub bindings: BTreeMap<(u32, u32), Vec<&'r Resource>>,
    /// The buffers that [`address`](super::address) numbers.
    pub addressed: Vec<&'r Resource>,
    /// For each stage, the entry point to take if its module has several.
    pub entry_points: [&'r CStr; MOST_STAGES],
    /// From offset 0.
    pub push_constants: Vec<u32>,
    /// Ids, with their values. A constant of 64 bits stands twice, with its low word first.
    pub spec_constants: Vec<(u32, u32)>,
    /// For each location, a buffer with its format and stride.
    pub attributes: Vec<(&'r Resource, vk::Format, u32)>,
    /// Tessellation ignores this, and takes patches.
    pub topology: vk::PrimitiveTopology,
    /// The control points of a patch.
    pub patch_vertices: u32,
    /// For each location, an image. Without any attachment, 2 by 2 pixels are drawn.
    pub targets: Vec<&'r Resource>,
    /// A depth buffer, which passes and keeps the lesser depth.
    pub depth: Option<&'r Resource>,
    /// The data of every record in the shader binding table.
    pub shader_record: Vec<u32>,
}

/// A pipeline, and the commands that start its work.
pub(super) struct Prepared<'s> {
    pub bind_point: vk::PipelineBindPoint,
    pub pipeline: vk::Pipeline,
    pub start: Box<dyn Fn(vk::CommandBuffer) + 's>,
}

impl<'r> Pass<'r> {
    /// A pass with no resources, whose entry points are named `main`.
    pub fn new(work: Work) -> Self {
        Self {
            work,
            bindings: BTreeMap::new(),
            addressed: Vec::new(),
            entry_points: [c"main"; MOST_STAGES],
            push_constants: Vec::new(),
            spec_constants: Vec::new(),
            attributes: Vec::new(),
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            patch_vertices: 3,
            targets: Vec::new(),
            depth: None,
            shader_record: Vec::new(),
        }
    }

    /// Runs the stages on the resources' initial data. Returns all the words that they hold afterwards.
    pub fn run(&self, stages: &[impl Clone + Into<Module>]) -> Vec<u32> {
        let stages = modules(stages);
        for descriptor in stages.iter().flat_map(|stage| &stage.reflection.descriptors) {
            let bound = self.bindings.get(&(descriptor.set, descriptor.binding));
            assert_eq!(bound.map(|array| array[0].kind.as_raw()), Some(descriptor.kind as i32), "{descriptor:?}");
        }
        let layer = if stages.iter().any(|stage| stage.is_translated) { Layer::Absent } else { Layer::Validating };
        let session = Session::new(self.request(&stages, layer));
        unsafe { self.execute(&session, &stages, 1) };
        session.finish();
        self.resources().iter().flat_map(|resource| resource.read::<u32>()).collect()
    }

    /// Runs the stages, and returns the text of each debug print.
    pub fn printed(&self, stages: &[impl Clone + Into<Module>]) -> Vec<String> {
        let stages = modules(stages);
        let session = Session::new(self.request(&stages, Layer::Printing));
        unsafe { self.execute(&session, &stages, 1) };
        session.finish()
    }

    /// Runs the pass so many times with one pipeline and without the layer, and returns the shortest time.
    pub fn time(&self, stages: &[impl Clone + Into<Module>], runs: usize) -> Duration {
        let stages = modules(stages);
        let session = Session::new(self.request(&stages, Layer::Absent));
        let shortest = unsafe { self.execute(&session, &stages, runs) };
        session.finish();
        shortest
    }

    fn resources(&self) -> Vec<&'r Resource> {
        let attributes = self.attributes.iter().map(|(buffer, ..)| buffer);
        let bound = self.bindings.values().flatten();
        bound.chain(&self.targets).chain(&self.depth).chain(attributes).chain(&self.addressed).copied().collect()
    }

    fn request(&self, stages: &[Module], layer: Layer) -> Request {
        // What the host's own calls take: making the resources, and a shader binding table.
        let mut for_host: Vec<_> = self.resources().into_iter().flat_map(Resource::features).collect();
        if matches!(self.work, Work::Trace(_)) {
            for_host.push(&"bufferDeviceAddress");
        }
        let for_host = for_host.into_iter().map(|name| name.to_string());
        Request {
            layer,
            vulkan_minor: stages.iter().map(|stage| stage.vulkan_minor).max().unwrap(),
            features: stages.iter().flat_map(|stage| stage.features.clone()).chain(for_host).collect(),
            extensions: stages.iter().flat_map(|stage| stage.extensions.clone()).collect(),
        }
    }

    unsafe fn execute(&self, session: &Session, stages: &[Module], runs: usize) -> Duration {
        let device = session.device;
        unsafe {
            let uploads = Uploads::new(session, &self.resources(), &self.addressed);
            let (layout, sets) = self.descriptors(session, &uploads);
            let prepared = self.prepare(session, &uploads, stages, layout);
            let mut pushed = bytemuck::cast_slice(&self.push_constants).to_vec();
            uploads.resolve_addresses(&mut pushed);
            let record = |commands| {
                device.cmd_bind_pipeline(commands, prepared.bind_point, prepared.pipeline);
                device.cmd_bind_descriptor_sets(commands, prepared.bind_point, layout, 0, &sets, &[]);
                if !pushed.is_empty() {
                    device.cmd_push_constants(commands, layout, vk::ShaderStageFlags::ALL, 0, &pushed);
                }
                (prepared.start)(commands);
            };
            let timed = |_| {
                let start = Instant::now();
                session.submit(record);
                start.elapsed()
            };
            let shortest = (0..runs).map(timed).min().unwrap_or_default();
            uploads.download(session);
            shortest
        }
    }

    /// Where each specialisation constant lies among the values.
    fn specialisations(&self, stages: &[Module]) -> Vec<vk::SpecializationMapEntry> {
        let declared: Vec<_> = stages.iter().flat_map(|stage| &stage.reflection.spec_constants).collect();
        let mut entries = Vec::new();
        let mut offset = 0;
        for words in self.spec_constants.chunk_by(|left, right| left.0 == right.0) {
            let constant_id = words[0].0;
            let given = 4 * words.len() as u32;
            let size = declared
                .iter()
                .find(|constant| constant.id == constant_id)
                .map_or(given, |constant| constant.scalar.size());
            entries.push(vk::SpecializationMapEntry { constant_id, offset, size: size.min(given) as usize });
            offset += given;
        }
        entries
    }

    unsafe fn prepare<'s>(
        &'s self,
        session: &'s Session,
        uploads: &'s Uploads,
        modules: &[Module],
        layout: vk::PipelineLayout,
    ) -> Prepared<'s> {
        let device = session.device;
        let entries = self.specialisations(modules);
        let values: Vec<u32> = self.spec_constants.iter().map(|&(_, value)| value).collect();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&values));
        let entry_points: Vec<_> =
            modules.iter().zip(self.entry_points).map(|(module, name)| module.entry_point(name)).collect();
        let mut stages = Vec::new();
        unsafe {
            for (module, (stage, name)) in modules.iter().zip(&entry_points) {
                let created =
                    device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&module.words), None);
                let module = session.own(created, ash::Device::destroy_shader_module);
                let info = vk::PipelineShaderStageCreateInfo::default().stage(*stage).module(module);
                stages.push(info.name(name).specialization_info(&constants));
            }
            match self.work {
                Work::Dispatch([x, y, z]) => {
                    let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
                    Prepared {
                        bind_point: vk::PipelineBindPoint::COMPUTE,
                        pipeline: session.own_pipeline(device.create_compute_pipelines(
                            vk::PipelineCache::null(),
                            &[info],
                            None,
                        )),
                        start: Box::new(move |commands| device.cmd_dispatch(commands, x, y, z)),
                    }
                }
                Work::Draw { vertices, instances } => {
                    let draw = move |commands| device.cmd_draw(commands, vertices, instances, 0, 0);
                    self.prepare_drawing(session, uploads, &stages, layout, draw)
                }
                Work::DrawMeshes([x, y, z]) => {
                    let meshes = ash::ext::mesh_shader::Device::new(&session.gpu.instance, device);
                    let draw = move |commands| meshes.cmd_draw_mesh_tasks(commands, x, y, z);
                    self.prepare_drawing(session, uploads, &stages, layout, draw)
                }
                Work::Trace(size) => self.prepare_tracing(session, uploads, &stages, layout, size),
            }
        }
    }
}

fn modules(stages: &[impl Clone + Into<Module>]) -> Vec<Module> {
    stages.iter().cloned().map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shader::compute_ir;
    use crate::tools::{compile, target};

    #[test]
    #[should_panic = "shaderFloat64"]
    fn a_feature_that_the_requirements_omit_fails_the_test() {
        let body = "%word = call i32 @in(i32 0)
            %wide = uitofp i32 %word to double
            %third = fdiv double %wide, 3.0
            put float = fptrunc double %third to float";
        let compiled = compile(&compute_ir("", body, [1; 3]), &target("vulkan1.3"));
        let buffer = Resource::storage(&[0_u32; 4]);
        let mut pass = Pass::new(Work::Dispatch([1; 3]));
        pass.bindings.extend([((3, 0), vec![&buffer]), ((3, 1), vec![&buffer])]);
        pass.run(&[Module::new(&compiled.words, 3, &[], &[])]);
    }
}
