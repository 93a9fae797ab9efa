; A pointer that is one word in memory becomes a number, in an address space that the pass lays out.

target datalayout = "e-p:32:32"
target triple = "wasm32-unknown-unknown"

@table = internal constant [2 x i32] [i32 5, i32 6]
@"spirv.variable Workgroup of=shader::main" = global i32 undef

define void @"spirv.entry GLCompute LocalSize=64,1,1 path=shader::main"() {
  store ptr @table, ptr @"spirv.variable Workgroup of=shader::main"
  ret void
}

; ---- before
; $table0 = Private [2 x i32]
; $1 = Workgroup i32
; compute @main {
; b0:
;   store $1, 0, address($table0, 0)
;   return
; }
; ---- after
; $1 = Workgroup i32
; compute @main {
; b0:
;   store $1, 0, 4096
;   return
; }
