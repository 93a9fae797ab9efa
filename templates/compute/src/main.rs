//! Runs `shaders/scale.ll` on the first Vulkan device.

mod gpu;
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use shaders::scale;

fn main() -> gpu::Result<()> {
    let mut values: Vec<scale::ValuesElement> = vec![1.0, 2.0, 3.0, 4.0];
    let count = u32::try_from(values.len())?;
    // IR has no names for a struct's members, unless it has debug info.
    let scaling = scale::PushConstants { field0: 2.5, field1: count };

    let buffers = &mut [(scale::descriptors::VALUES, bytemuck::cast_slice_mut(&mut values))];
    gpu::dispatch(&scale::SHADER, buffers, bytemuck::bytes_of(&scaling), count)?;
    println!("{values:?}");
    Ok(())
}
