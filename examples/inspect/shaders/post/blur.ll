; Averages each pixel of a row with the one to its right.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@source.name = private constant [7 x i8] c"source\00"
@blurred.name = private constant [8 x i8] c"blurred\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="256,1,1" {
  %source = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0)
      @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @source.name)
  %blurred = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1)
      @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @blurred.name)
  %x = call i32 @llvm.spv.thread.id.i32(i32 0)

  %here.at = call ptr addrspace(11)
      @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) %source, i32 %x)
  %right.at = getelementptr <4 x float>, ptr addrspace(11) %here.at, i32 1
  %here = load <4 x float>, ptr addrspace(11) %here.at
  %right = load <4 x float>, ptr addrspace(11) %right.at
  %sum = fadd <4 x float> %here, %right
  %mean = fmul <4 x float> %sum, splat (float 0.5)

  %out.at = call ptr addrspace(11)
      @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) %blurred, i32 %x)
  store <4 x float> %mean, ptr addrspace(11) %out.at
  ret void
}
