//! Runs a program as an OpenCL kernel, whose registers and pointers differ from a shader's.

use spirv_backend::Options;

use super::Program;
use crate::kernel::{Argument, Range, bytes, launch};
use crate::shader::expand;
use crate::tools::compile;

const ROW_WORDS: usize = 256;

/// The functions of the shaders' prelude, on the kernel's arguments.
const PRELUDE: &str = r#"target triple = "spirv64"
    @input = internal addrspace(1) global ptr addrspace(1) null
    @rows = internal addrspace(1) global ptr addrspace(1) null
    declare spir_func i64 @_Z13get_global_idj(i32)

    define internal i32 @row() {
      %id = call spir_func i64 @_Z13get_global_idj(i32 0)
      %row = trunc i64 %id to i32
      ret i32 %row
    }

    define internal i32 @in(i32 %index) {
      %input = load ptr addrspace(1), ptr addrspace(1) @input
      %pointer = getelementptr i32, ptr addrspace(1) %input, i32 %index
      %word = load i32, ptr addrspace(1) %pointer
      ret i32 %word
    }

    define internal void @put(i32 %word) {
      %rows = load ptr addrspace(1), ptr addrspace(1) @rows
      %row = call i32 @row()
      %length = getelementptr [256 x i32], ptr addrspace(1) %rows, i32 %row
      %old = load i32, ptr addrspace(1) %length
      %count = add i32 %old, 1
      store i32 %count, ptr addrspace(1) %length
      %pointer = getelementptr i32, ptr addrspace(1) %length, i32 %count
      store i32 %word, ptr addrspace(1) %pointer
      ret void
    }"#;

/// The rows that it puts.
pub fn run(program: &Program) -> Vec<Vec<u32>> {
    let line = |line: &str| match line.split_once(" = ") {
        Some((_, rest)) if rest.starts_with("bind ") => String::new(),
        Some((name, rest)) if rest.contains("getbasepointer") => {
            format!("{name} = getelementptr i8, ptr addrspace(1) %buffer, i32 0\n")
        }
        _ => format!("{line}\n"),
    };
    let globals = &program.globals;
    let body = program.body.lines().map(line).collect::<String>();
    let ir = format!(
        "{PRELUDE}\n{globals}
        define spir_kernel void @test(ptr addrspace(1) %input, ptr addrspace(1) %buffer, ptr addrspace(1) %rows) {{
        entry:
          store ptr addrspace(1) %input, ptr addrspace(1) @input
          store ptr addrspace(1) %rows, ptr addrspace(1) @rows
          {body}
          ret void
        }}"
    );
    // Only programs with one work-item have private globals.
    let ir = expand(&ir).replace("addrspace(10)", "addrspace(1)").replace("addrspace(11)", "addrspace(1)");
    let row_bytes = |rows: usize| Argument::Buffer(vec![0; 4 * ROW_WORDS * rows]);
    let input = Argument::Buffer(bytes(&[&program.input[..], &[0]].concat()));
    let arguments = [input, row_bytes(1), row_bytes(program.rows.len())];
    let after = launch(&compile(&ir, &Options::default()).words, "test", Range::group(program.rows.len()), &arguments);
    let rows: Vec<u32> = bytemuck::pod_collect_to_vec(&after[2]);
    rows.chunks(ROW_WORDS).map(|row| row[1..=row[0] as usize].to_vec()).collect()
}
