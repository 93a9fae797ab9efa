fn main() {
    spirv_build::compile_dir("kernels");
}
