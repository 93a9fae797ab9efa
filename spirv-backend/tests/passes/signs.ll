; Naga takes the sign of an operation from its operands.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %half = ashr i32 %id, 1
  store i32 %half, ptr addrspace(3) @out
  ret void
}

; ---- before
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = ShiftRightArithmetic %1, 1
;   Store &$out0, %2
;   return
; }
; ---- after
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: signed i32 = Bitcast %1
;   %3: signed i32 = ShiftRightArithmetic %2, 1
;   %4: i32 = Bitcast %3
;   Store &$out0, %4
;   return
; }
