; A kernel keeps its pointers, and casts each to the type that it accesses.

target triple = "spirv64"

define spir_kernel void @fill(ptr addrspace(1) %out) {
  store float 1.0, ptr addrspace(1) %out
  ret void
}

; ---- before
; kernel @fill {
; b0(%0: ptr addrspace(1)):
;   store %0, 0, 1.0
;   return
; }
; ---- after
; kernel @fill {
; b0(%0: ptr addrspace(1)):
;   %1: CrossWorkgroup float* = Bitcast %0
;   Store %1, 1.0, #2, #4
;   return
; }
