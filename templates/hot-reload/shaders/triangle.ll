; One triangle that covers the window. `uv` runs from 0 to 1 across it.
target triple = "spirv1.6-unknown-vulkan1.3-vertex"

@vertex_index = external addrspace(7) constant i32, !spirv.Decorations !{!0}
@position = external addrspace(8) global <4 x float>, !spirv.Decorations !{!1}
@uv = external addrspace(8) global <2 x float>, !spirv.Decorations !{!2}

define void @main() "hlsl.shader"="vertex" {
  %index = load i32, ptr addrspace(7) @vertex_index
  %first = insertelement <2 x i32> poison, i32 %index, i32 0
  %both = insertelement <2 x i32> %first, i32 %index, i32 1
  %shifted = shl <2 x i32> %both, <i32 1, i32 0>
  %corner = and <2 x i32> %shifted, <i32 2, i32 2>
  %uv = uitofp <2 x i32> %corner to <2 x float>
  store <2 x float> %uv, ptr addrspace(8) @uv

  %doubled = fadd <2 x float> %uv, %uv
  %xy = fsub <2 x float> %doubled, <float 1.0, float 1.0>
  %xyzw = shufflevector <2 x float> %xy, <2 x float> <float 0.0, float 1.0>, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x float> %xyzw, ptr addrspace(8) @position
  ret void
}

!0 = !{i32 11, i32 42} ; BuiltIn VertexIndex
!1 = !{i32 11, i32 0}  ; BuiltIn Position
!2 = !{i32 30, i32 0}  ; Location 0
