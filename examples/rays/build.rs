fn main() {
    spirv_build::Build::new("shaders").ash_helpers().compile();
}
