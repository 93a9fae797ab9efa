//! Small shaders to edit.

pub const BROKEN: &str = "define void @main() {\n  oops\n}\n";

/// A compute shader that runs `body`, and then stores `value` in a buffer of `i32` called `out`.
pub fn compute(body: &str, value: &str) -> String {
    let buffer = r#"target("spirv.VulkanBuffer", [0 x i32], 12, 1)"#;
    format!(
        r#"@name = private constant [4 x i8] c"out\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
  {body}
  %out = call {buffer} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %at = call ptr addrspace(11) @llvm.spv.resource.getpointer({buffer} %out, i32 0)
  store i32 {value}, ptr addrspace(11) %at
  ret void
}}
"#
    )
}

pub fn storing(value: u32) -> String {
    compute("", &value.to_string())
}

/// Stores what the function `name` of a [`library`] returns.
pub fn calling(name: &str) -> String {
    compute(&format!("%value = call i32 @{name}()"), "%value") + &format!("declare i32 @{name}()\n")
}

pub fn library(name: &str, value: u32) -> String {
    format!("define i32 @{name}() {{\n  ret i32 {value}\n}}\n")
}

/// Needs the capability `Float64`.
pub fn using_doubles() -> String {
    let body = "%id = call i32 @llvm.spv.thread.id.i32(i32 0)\n  %wide = uitofp i32 %id to double\n  \
        %third = fdiv double %wide, 3.0\n  %value = fptoui double %third to i32";
    compute(body, "%value")
}

/// The module for `ir`, straight from the compiler.
pub fn words(ir: &str) -> Vec<u32> {
    spirv_build::compile_str("expected.ll", ir, &Default::default()).unwrap_or_else(|error| panic!("{error}")).words
}

pub fn module(ir: &str) -> Vec<u8> {
    spirv_build::module_bytes(&words(ir))
}
