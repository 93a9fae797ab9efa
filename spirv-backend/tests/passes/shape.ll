; A root keeps its type if every access fits it, and else becomes words.

@fits = addrspace(3) global [2 x float] undef
@misfits = addrspace(3) global [2 x float] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  store float 1.0, ptr addrspace(3) @fits
  store i8 1, ptr addrspace(3) @misfits
  ret void
}

; ---- before
; $fits0 = Workgroup [2 x float]
; $misfits1 = Workgroup [2 x float]
; compute @main {
; b0:
;   store $fits0, 0, 1.0
;   store $misfits1, 0, 1
;   return
; }
; ---- after
; $fits0 = Workgroup [2 x float] as declared
; $misfits1 = Workgroup [2 x float] as words
; compute @main {
; b0:
;   store $fits0, 0, 1.0
;   store $misfits1, 0, 1
;   return
; }
