; An entry point may use only what its stage has.

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  call void @llvm.spv.discard()
  ret void
}

; ---- before
; compute @main {
; b0:
;   DemoteToHelperInvocation
;   return
; }
; ---- after
; error: a discard needs the fragment stage, and this is a compute shader
;  --> stages.ll:4:3
;   |
; 4 |   call void @llvm.spv.discard()
;   |   ^^^^
