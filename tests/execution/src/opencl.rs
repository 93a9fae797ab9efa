//! Just enough OpenCL to run one kernel.

#![allow(unsafe_code, reason = "calls into OpenCL are unsafe")]

use std::{ptr::null, sync::LazyLock};

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device, get_all_devices};
use opencl3::kernel::Kernel;
use opencl3::memory::{self, Buffer, CL_MEM_COPY_HOST_PTR, ClMem, Image, Sampler};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format};

use crate::kernel::{Argument, Range};

const BUILD_OPTIONS: &str = "-cl-std=CL3.0";

static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    let devices = get_all_devices(CL_DEVICE_TYPE_CPU).expect("no OpenCL runtime; scripts/test installs PoCL");
    Context::from_device(&Device::new(devices[0])).unwrap()
});

pub fn load(words: &[u32]) -> Program {
    Program::create_and_build_from_il(&CONTEXT, bytemuck::cast_slice(words), BUILD_OPTIONS).unwrap()
}

/// Builds OpenCL C with the runtime's own compiler.
pub fn build(source: &str) -> Program {
    Program::create_and_build_from_source(&CONTEXT, source, BUILD_OPTIONS).unwrap()
}

/// What keeps an argument alive while the kernel runs.
enum Object {
    None,
    Buffer(Buffer<u8>),
    Image(Image, [usize; 3]),
    Sampler(#[expect(dead_code, reason = "only dropped")] Sampler),
}

/// Returns the bytes of each buffer and image afterwards, and none for the other arguments.
pub fn run(program: &Program, name: &str, range: Range, arguments: &[Argument]) -> Vec<Vec<u8>> {
    let kernel = Kernel::create(program, name).unwrap();
    let queue = CommandQueue::create_default(&CONTEXT, 0).unwrap();
    unsafe {
        let objects: Vec<_> = (0..).zip(arguments).map(|(index, argument)| pass(&kernel, index, argument)).collect();
        let Range { offset, global, local } = range;
        queue.enqueue_nd_range_kernel(kernel.get(), 3, offset.as_ptr(), global.as_ptr(), local.as_ptr(), &[]).unwrap();
        queue.finish().unwrap();
        let read = |object: &Object| match object {
            Object::Buffer(buffer) => {
                let mut bytes = vec![0; buffer.size().unwrap()];
                queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, &mut bytes, &[]).unwrap();
                bytes
            }
            Object::Image(image, region) => {
                let mut bytes = vec![0_u8; region.iter().product::<usize>() * image.element_size().unwrap()];
                let origin = [0; 3];
                let data = bytes.as_mut_ptr().cast();
                queue
                    .enqueue_read_image(image, CL_BLOCKING, origin.as_ptr(), region.as_ptr(), 0, 0, data, &[])
                    .unwrap();
                bytes
            }
            Object::None | Object::Sampler(_) => Vec::new(),
        };
        objects.iter().map(read).collect()
    }
}

unsafe fn pass(kernel: &Kernel, index: u32, argument: &Argument) -> Object {
    unsafe {
        match *argument {
            Argument::Buffer(ref bytes) => {
                let buffer =
                    Buffer::create(&CONTEXT, CL_MEM_COPY_HOST_PTR, bytes.len(), bytes.as_ptr().cast_mut().cast())
                        .unwrap();
                kernel.set_arg(index, &buffer.get()).unwrap();
                Object::Buffer(buffer)
            }
            Argument::Value(ref bytes) => {
                opencl3::kernel::set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast()).unwrap();
                Object::None
            }
            Argument::Local(size) => {
                opencl3::kernel::set_kernel_arg(kernel.get(), index, size, null()).unwrap();
                Object::None
            }
            Argument::Image { kind, channel, extent, ref data } => {
                let format = cl_image_format { image_channel_order: memory::CL_RGBA, image_channel_data_type: channel };
                let [image_width, image_height, image_depth] = extent;
                let image_array_size =
                    if kind == memory::CL_MEM_OBJECT_IMAGE1D_ARRAY { image_height } else { image_depth };
                let description = cl_image_desc {
                    image_type: kind,
                    image_width,
                    image_height,
                    image_depth,
                    image_array_size,
                    ..std::mem::zeroed()
                };
                let image = Image::create(
                    &CONTEXT,
                    CL_MEM_COPY_HOST_PTR,
                    &format,
                    &description,
                    data.as_ptr().cast_mut().cast(),
                )
                .unwrap();
                kernel.set_arg(index, &image.get()).unwrap();
                Object::Image(image, extent)
            }
            Argument::LinearSampler => {
                let sampler =
                    Sampler::create(&CONTEXT, 1, memory::CL_ADDRESS_CLAMP_TO_EDGE, memory::CL_FILTER_LINEAR).unwrap();
                kernel.set_arg(index, &sampler.get()).unwrap();
                Object::Sampler(sampler)
            }
        }
    }
}
