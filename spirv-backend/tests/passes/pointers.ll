; What is left of pointer arithmetic becomes plain instructions.

@out = addrspace(3) global i32 undef
@table = addrspace(3) global [4 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %element = getelementptr i32, ptr addrspace(3) @table, i32 %id
  %is_start = icmp eq ptr addrspace(3) %element, @table
  %word = zext i1 %is_start to i32
  store i32 %word, ptr addrspace(3) @out
  ret void
}

; ---- before
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = offset 0, %1, 4
;   %3: i1 = IEqual %2, 0
;   %4: i32 = Select %3, 1, 0
;   Store &$out0, %4
;   return
; }
; ---- after
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = IMul %1, 4
;   %3: i1 = IEqual %2, 0
;   %4: i32 = Select %3, 1, 0
;   Store &$out0, %4
;   return
; }
