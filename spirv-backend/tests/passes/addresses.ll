; A pointer that is one word in memory becomes a number, in an address space that the pass lays out.

target triple = "wasm32-unknown-unknown"

@table = internal constant [2 x i32] [i32 5, i32 6]
@"spirv.variable Workgroup of=shader::main" = global i32 undef

define void @"spirv.entry GLCompute LocalSize=64,1,1 path=shader::main"() {
  store ptr @table, ptr @"spirv.variable Workgroup of=shader::main"
  ret void
}

