//! Creates a pipeline of each compute shader with the generated layout, which wgpu compares with what naga finds.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use shaders::{Requirements, WgpuLayout};
use wgpu::Features;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let greedy = Requirements { wgpu_features: &["IMMEDIATES", "SHADER_F16", "TIME_TRAVEL"], ..Requirements::NONE };
    assert_eq!(greedy.for_wgpu(), Features::IMMEDIATES | Features::SHADER_F16);
    assert_eq!(greedy.wgpu_lacking(Features::IMMEDIATES), ["SHADER_F16", "TIME_TRAVEL"]);

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    for shader in shaders::ALL.iter().filter(|shader| shader.entry_points[0].stage == shaders::Stage::Compute) {
        let (device, _) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: shader.requirements.for_wgpu(),
            required_limits: adapter.limits(),
            ..Default::default()
        }))?;
        let layout = WgpuLayout::new(&device, &shader.layout, 4)?;
        let _pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(shader.name),
            layout: Some(&layout.pipeline_layout),
            module: &shader.wgpu_module(&device),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        println!("created {}", shader.name);
    }
    println!("{}", shaders::combined::LAYOUT.bindings[0].for_wgpu(1).unwrap_err());
    Ok(())
}
