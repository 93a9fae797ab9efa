; A handle becomes a root with a binding.

%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %buffer = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %element = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %buffer, i32 3)
  store i32 1, ptr addrspace(11) %element
  ret void
}

