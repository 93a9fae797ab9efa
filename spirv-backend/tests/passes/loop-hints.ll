; A kernel needs no structure, but a loop with a hint needs its merge block named.

target triple = "spirv64"

define spir_kernel void @count(ptr addrspace(1) %out) {
start:
  br label %loop
loop:
  %index = phi i32 [ 0, %start ], [ %next, %loop ]
  store volatile i32 %index, ptr addrspace(1) %out
  %next = add i32 %index, 1
  %is_done = icmp eq i32 %next, 4
  br i1 %is_done, label %end, label %loop, !llvm.loop !0
end:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.enable"}}

; ---- before
; kernel @count {
; b0(%0: ptr addrspace(1)):
;   jump b1(0)
; b1(%1: i32):
;   %2: CrossWorkgroup i32* = Bitcast %0
;   Store %2, %1, #3, #4
;   %3: i32 = IAdd %1, 1
;   %4: i1 = IEqual %3, 4
;   branch %4, b2, b1(%3)
; b2:
;   return
; }
; ---- after
; kernel @count {
; b0(%0: ptr addrspace(1)):
;   jump b1(0)
; b1(%1: i32):
;   %2: CrossWorkgroup i32* = Bitcast %0
;   Store %2, %1, #3, #4
;   %3: i32 = IAdd %1, 1
;   %4: i1 = IEqual %3, 4
;   branch %4, b2, b1(%3) [loop, merge b2, continue b1]
; b2:
;   return
; }
