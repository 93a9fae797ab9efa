; An intrinsic becomes instructions, still on the types that the program gave it.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %sum = call i32 @llvm.uadd.sat.i32(i32 %id, i32 7)
  store i32 %sum, ptr addrspace(3) @out
  ret void
}

; ---- before
; the input
; ---- after
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = IAdd %1, 7
;   %3: i1 = ULessThan %2, %1
;   %4: i32 = Select %3, 4294967295, %2
;   store @out, %4
;   return
; }
