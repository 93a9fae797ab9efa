fn main() {
    // vulkano takes any `Pod` as the contents of a buffer.
    spirv_build::Build::new("shaders").derive("bytemuck::Pod").derive("bytemuck::Zeroable").compile();
}
