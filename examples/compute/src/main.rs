//! Steps a thousand particles on the first Vulkan device, and checks them against the same sums on the host.

// The Vulkan side is the compute template's. It builds the pipeline layout from the generated interface.
#[path = "../../../templates/compute/src/gpu.rs"]
mod gpu;
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::array;

use shaders::step_comp::{self, Particle, Step, World, descriptors};

const COUNT: u16 = 1000;

fn main() -> gpu::Result<()> {
    let mut world = World { gravity: [0.0, -9.8, 0.0], floor_height: 1.0 };
    let step = Step { seconds: 0.25, count: COUNT.into() };
    let launch = |i| Particle { position: [i, i / 100.0, 0.0], age: i, velocity: [1.0, 0.0, i / 10.0], drag: 0.5 };
    let mut particles: Vec<_> = (0..COUNT).map(f32::from).map(launch).collect();
    let expected: Vec<_> = particles.iter().map(|particle| advance(particle, &world, step.seconds)).collect();

    let buffers = &mut [
        (descriptors::WORLD, bytemuck::bytes_of_mut(&mut world)),
        (descriptors::PARTICLES, bytemuck::cast_slice_mut(&mut particles)),
    ];
    gpu::dispatch(&step_comp::SHADER, buffers, bytemuck::bytes_of(&step), step.count)?;

    for (actual, expected) in particles.iter().zip(&expected) {
        let numbers = |particle: &Particle| bytemuck::cast::<_, [f32; 8]>(*particle);
        if !numbers(actual).iter().zip(numbers(expected)).all(|(a, b)| (a - b).abs() < 1e-3) {
            return Err(format!("the device has {actual:?} where the host has {expected:?}").into());
        }
    }
    println!("all {COUNT} particles agree with the host; the last is {:?}", particles[particles.len() - 1]);
    Ok(())
}

/// What `shaders/step.comp.hlsl` does.
fn advance(old: &Particle, world: &World, seconds: f32) -> Particle {
    let velocity = array::from_fn(|i| old.velocity[i] + (world.gravity[i] - old.drag * old.velocity[i]) * seconds);
    let mut position: [f32; 3] = array::from_fn(|i| old.position[i] + velocity[i] * seconds);
    position[1] = position[1].max(world.floor_height);
    Particle { position, age: old.age + seconds, velocity, drag: old.drag }
}
