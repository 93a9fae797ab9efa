; Vulkan samples only with a constant offset, so a switch picks among those that can arrive.

%Image = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)
%Sampler = type target("spirv.Sampler")
@is_shifted = external addrspace(7) constant i1, !spirv.Decorations !{!{i32 11, i32 17}}
@colour = external addrspace(8) global <4 x float>, !spirv.Decorations !{!{i32 30, i32 0}}

define void @main() "hlsl.shader"="pixel" {
  %image = call %Image @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sampler = call %Sampler @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %is_shifted = load i1, ptr addrspace(7) @is_shifted
  %offset = select i1 %is_shifted, <2 x i32> <i32 1, i32 0>, <2 x i32> zeroinitializer
  %texel = call <4 x float> @llvm.spv.resource.samplelevel(
    %Image %image, %Sampler %sampler, <2 x float> zeroinitializer, float 0.0, <2 x i32> %offset)
  store <4 x float> %texel, ptr addrspace(8) @colour
  ret void
}

