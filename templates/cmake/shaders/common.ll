; Shared code: a shader that declares @put gets this definition.

@name = private constant [8 x i8] c"results\00"

define void @put(i32 %index, i32 %value) {
  %results = call target("spirv.VulkanBuffer", [0 x i32], 12, 1)
      @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %at = call ptr addrspace(11)
      @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %results, i32 %index)
  store i32 %value, ptr addrspace(11) %at
  ret void
}
