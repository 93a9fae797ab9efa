; Naga has no quad operations, so a shuffle does the same.

target triple = "wgpu"

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %other = call i32 @llvm.spv.quad.read.across.x(i32 %id)
  store i32 %other, ptr addrspace(3) @out
  ret void
}

; ---- before
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = GroupNonUniformQuadSwap 3, %1, 0
;   converge undef
;   Store &$out0, %2
;   return
; }
; ---- after
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = GroupNonUniformShuffleXor 3, %1, 1
;   converge undef
;   Store &$out0, %2
;   return
; }
