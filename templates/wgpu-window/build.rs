fn main() {
    spirv_build::Build::new("shaders").wgpu_helpers().derive("bytemuck::Pod").derive("bytemuck::Zeroable").compile();
}
