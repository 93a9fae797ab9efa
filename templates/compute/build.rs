fn main() {
    spirv_build::Build::new("shaders").ash_helpers().derive("bytemuck::Pod").derive("bytemuck::Zeroable").compile();
}
