fn main() {
    spirv_build::Build::new("shaders").derive("bytemuck::Pod").derive("bytemuck::Zeroable").compile();
}
