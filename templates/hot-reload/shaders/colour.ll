; Red grows to the right, green grows downwards, and blue pulses.
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@seconds = external addrspace(13) externally_initialized global { float } ; the push constants
@uv = external addrspace(7) constant <2 x float>, !spirv.Decorations !{!0}
@colour = external addrspace(8) global <4 x float>, !spirv.Decorations !{!0}

define void @main() "hlsl.shader"="pixel" {
  %seconds = load float, ptr addrspace(13) @seconds
  %wave = call float @llvm.sin.f32(float %seconds)
  %blue = fmul float %wave, %wave

  %uv = load <2 x float>, ptr addrspace(7) @uv
  %rest = insertelement <2 x float> <float 0.0, float 1.0>, float %blue, i32 0
  %rgba = shufflevector <2 x float> %uv, <2 x float> %rest, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x float> %rgba, ptr addrspace(8) @colour
  ret void
}

declare float @llvm.sin.f32(float)

!0 = !{i32 30, i32 0} ; Location 0
