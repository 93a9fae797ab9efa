; Multiplies the interpolated colour by a push constant.
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@tint = external addrspace(13) externally_initialized global { <4 x float> }
@colour = external addrspace(7) constant <4 x float>, !spirv.Decorations !{!0}
@tinted = external addrspace(8) global <4 x float>, !spirv.Decorations !{!0}

define void @main() "hlsl.shader"="pixel" {
  %colour = load <4 x float>, ptr addrspace(7) @colour
  %tint = load <4 x float>, ptr addrspace(13) @tint
  %tinted = fmul <4 x float> %colour, %tint
  store <4 x float> %tinted, ptr addrspace(8) @tinted
  ret void
}

!0 = !{i32 30, i32 0} ; Location 0
