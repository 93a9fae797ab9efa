; A flat load of a padded matrix takes its lanes from the rows.

%Matrix = type <{ [1 x <{ <2 x float>, target("spirv.Padding", 8) }>], <2 x float> }>
%Constants = type target("spirv.VulkanBuffer", <{ %Matrix }>, 2, 0)
@colour = external addrspace(8) global <4 x float>, !spirv.Decorations !{!{i32 30, i32 0}}

define void @main() "hlsl.shader"="pixel" {
  %buffer = call %Constants @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %matrix = call ptr addrspace(12) @llvm.spv.resource.getbasepointer(%Constants %buffer)
  %lanes = load <4 x float>, ptr addrspace(12) %matrix
  store <4 x float> %lanes, ptr addrspace(8) @colour
  ret void
}

; ---- before
; $colour0 = Output <4 x float>
; $1 = Uniform target("spirv.VulkanBuffer", <{ %Matrix }>, 2, 0) set 0 binding 0
; fragment @main {
; b0:
;   %0: <4 x float> = load $1, 0
;   store $colour0, 0, %0
;   return
; }
; ---- after
; $colour0 = Output <4 x float>
; $1 = Uniform target("spirv.VulkanBuffer", <{ %Matrix }>, 2, 0) set 0 binding 0
; fragment @main {
; b0:
;   %0: float = load $1, 0
;   %1: float = load $1, 4
;   %2: float = load $1, 16
;   %3: float = load $1, 20
;   %4: <4 x float> = CompositeConstruct %0, %1, %2, %3
;   store $colour0, 0, %4
;   return
; }
