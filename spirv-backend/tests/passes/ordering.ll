; Vulkan has no sequential consistency, so fences stand in for it.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  store atomic i32 1, ptr addrspace(3) @out seq_cst, align 4
  ret void
}

; ---- before
; $out0 = Workgroup i32
; compute @main {
; b0:
;   store sequential $out0, 0, 1
;   return
; }
; ---- after
; $out0 = Workgroup i32
; compute @main {
; b0:
;   %0: i32 = exchange sequential $out0, 0, 1
;   return
; }
