; One of everything that reflection reports, with layouts that need care in Rust.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

%struct.Light = type { <3 x float>, i32, double, [2 x i32], float }
%struct.Option = type { float, <2 x float>, i32 }
%__cblayout_Scene = type <{
  float, target("spirv.Padding", 12),
  <{ [2 x <{ float, target("spirv.Padding", 12) }>], float }>, i32, target("spirv.Padding", 8),
  <{ [1 x <{ <2 x float>, target("spirv.Padding", 8) }>], <2 x float> }> }>

@Scene.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Scene, 2, 0) poison
@type = external addrspace(12) global float
@weights = external addrspace(12) global <{ [2 x <{ float, target("spirv.Padding", 12) }>], float }>
@lightCount = external addrspace(12) global i32
@offsets = external addrspace(12) global <{ [1 x <{ <2 x float>, target("spirv.Padding", 8) }>], <2 x float> }>

@option = external addrspace(13) externally_initialized global %struct.Option
@uv = external addrspace(7) constant <2 x float>, !spirv.Decorations !{!1}
@colour = external addrspace(8) global <4 x float>, !spirv.Decorations !{!2}

@scene.name = private constant [6 x i8] c"Scene\00"
@lights.name = private constant [7 x i8] c"lights\00"
@odd.name = private constant [15 x i8] c"a\22; } /* \5C\0A`\C3\A9\00"
@sampler.name = private constant [7 x i8] c"linear\00"

define void @"paint \22it\22"() "hlsl.shader"="pixel" {
  %scene = call target("spirv.VulkanBuffer", %__cblayout_Scene, 2, 0)
      @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @scene.name)
  store target("spirv.VulkanBuffer", %__cblayout_Scene, 2, 0) %scene, ptr @Scene.cb
  %lights = call target("spirv.VulkanBuffer", [0 x %struct.Light], 12, 0)
      @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr @lights.name)
  %image = call target("spirv.Image", float, 1, 2, 0, 0, 1, 0)
      @llvm.spv.resource.handlefrombinding(i32 1, i32 0, i32 4, i32 2, ptr @odd.name)
  %sampler = call target("spirv.Sampler")
      @llvm.spv.resource.handlefrombinding(i32 1, i32 1, i32 1, i32 0, ptr @sampler.name)

  %index = load i32, ptr addrspace(12) @lightCount
  %light = call ptr addrspace(11)
      @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x %struct.Light], 12, 0) %lights, i32 %index)
  %power.at = getelementptr %struct.Light, ptr addrspace(11) %light, i32 0, i32 2
  %power.wide = load double, ptr addrspace(11) %power.at
  %power = fptrunc double %power.wide to float
  %gain = call float @_Z20__spirv_SpecConstantif(i32 7, float 1.5)
  %bias = load float, ptr addrspace(13) @option
  %scaled = fmul float %power, %gain
  %alpha = fadd float %scaled, %bias

  %uv = load <2 x float>, ptr addrspace(7) @uv
  %texel = call <4 x float> @llvm.spv.resource.sample(
      target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %image, target("spirv.Sampler") %sampler,
      <2 x float> %uv, <2 x i32> zeroinitializer)
  %colour = insertelement <4 x float> %texel, float %alpha, i32 3
  store <4 x float> %colour, ptr addrspace(8) @colour
  ret void
}

declare float @_Z20__spirv_SpecConstantif(i32, float)

!hlsl.cbs = !{!0}
!0 = !{ptr @Scene.cb, ptr addrspace(12) @type, ptr addrspace(12) @weights, ptr addrspace(12) @lightCount,
       ptr addrspace(12) @offsets}
!1 = !{i32 30, i32 2}
!2 = !{i32 30, i32 1}
