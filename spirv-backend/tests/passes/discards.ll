; Before Vulkan 1.3, a discard that no derivative follows needs no extension.

target triple = "spirv-unknown-vulkan1.1-pixel"

define void @main() "hlsl.shader"="pixel" {
  call void @llvm.spv.discard()
  ret void
}

; ---- before
; fragment @main {
; b0:
;   DemoteToHelperInvocation
;   return
; }
; ---- after
; fragment @main {
; b0:
;   Kill
;   ended
; }
