//! Takes a module the way that wgpu does.

use std::error::Error;

use naga::back::{self, hlsl, msl, spv, wgsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// What wgpu gives Vulkan. The module is also written for each other system that has the features which it needs.
pub fn translate(words: &[u32]) -> Result<Vec<u32>, String> {
    let causes = |error: Box<dyn Error>| {
        let chain = std::iter::successors(Some(&*error), |&error| error.source());
        Vec::from_iter(chain.map(|cause| cause.to_string())).join(": ")
    };
    // Naga recurses along chains of expressions.
    let worker = std::thread::Builder::new().stack_size(256 << 20);
    std::thread::scope(|scope| {
        worker.spawn_scoped(scope, || write_for_all(words).map_err(causes)).unwrap().join().unwrap()
    })
}

fn write_for_all(words: &[u32]) -> Outcome<Vec<u32>> {
    let options = naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
    let module = naga::front::spv::Frontend::new(words.iter().copied(), &options).parse()?;
    let info = validate(&module, Capabilities::all())?;
    let (module, info) = back::pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;

    wgsl::write_string(&module, &info, wgsl::WriterFlags::empty())?;
    if validate(&module, msl::supported_capabilities()).is_ok() {
        let options = msl::Options { lang_version: (3, 1), ..Default::default() };
        msl::write_string(&module, &info, &options, &Default::default())?;
    }
    // wgpu offers doubles only on Vulkan.
    if validate(&module, hlsl::supported_capabilities() - Capabilities::FLOAT64).is_ok() {
        let immediates_target = Some(hlsl::BindTarget::default());
        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_6, immediates_target, ..Default::default() };
        hlsl::Writer::new(&mut String::new(), &options, &Default::default()).write(&module, &info, None)?;
    }
    let options = spv::Options { lang_version: (1, 3), flags: spv::WriterFlags::empty(), ..Default::default() };
    Ok(spv::write_vec(&module, &info, &options, None)?)
}

fn validate(module: &naga::Module, capabilities: Capabilities) -> Outcome<ModuleInfo> {
    Ok(Validator::new(ValidationFlags::all(), capabilities).validate(module)?)
}
