//! Runs an embedded kernel on the first OpenCL device, which must load SPIR-V. docs/opencl.md says how to get one.

use std::error::Error;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

fn scale(data: &mut [f32], factor: f32) -> Result<(), Box<dyn Error>> {
    let device = *get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("there is no OpenCL device")?;
    let context = Context::from_device(&Device::new(device))?;
    let queue = CommandQueue::create_default(&context, 0)?;

    let program = Program::create_and_build_from_il(&context, bytemuck::cast_slice(kernels::scale::SPIRV), "")?;
    let kernel = Kernel::create(&program, "scale")?;

    // SAFETY: the buffer has the length of `data`, each work-item has one element, and the arguments fit the kernel.
    unsafe {
        let buffer = Buffer::<f32>::create(&context, CL_MEM_COPY_HOST_PTR, data.len(), data.as_mut_ptr().cast())?;
        ExecuteKernel::new(&kernel)
            .set_arg(&buffer)
            .set_arg(&factor)
            .set_global_work_size(data.len())
            .enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, data, &[])?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    for entry in kernels::ALL.iter().flat_map(|module| module.entry_points) {
        println!("kernel {:?}", entry.name);
        for argument in entry.arguments {
            println!("  {}: {:?}", argument.name.unwrap_or("_"), argument.kind);
        }
    }
    let mut data = [1.0, 2.0, 3.0, 4.0];
    scale(&mut data, 2.5)?;
    println!("{data:?}");
    Ok(())
}
