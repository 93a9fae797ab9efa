; WGSL passes no arrays between stages, so each element becomes an input of its own.

target triple = "wgpu"

@pair = external addrspace(7) constant [2 x <4 x float>], !spirv.Decorations !{!{i32 30, i32 0}}
@colour = external addrspace(8) global <4 x float>, !spirv.Decorations !{!{i32 30, i32 0}}

define void @main() "hlsl.shader"="pixel" {
  %second = getelementptr <4 x float>, ptr addrspace(7) @pair, i32 1
  %value = load <4 x float>, ptr addrspace(7) %second
  store <4 x float> %value, ptr addrspace(8) @colour
  ret void
}

; ---- before
; $pair0 = Input [2 x <4 x float>]
; $colour1 = Output <4 x float>
; fragment @main {
; b0:
;   %0: <4 x float> = load $pair0, 16
;   store $colour1, 0, %0
;   return
; }
; ---- after
; $colour1 = Output <4 x float>
; $pair_13 = Input <4 x float>
; fragment @main {
; b0:
;   %0: <4 x float> = load $pair_13, 0
;   store $colour1, 0, %0
;   return
; }
