; values[i] *= factor, for every i below count.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%struct.Scaling = type { float, i32 } ; factor, count

@scaling = external addrspace(13) externally_initialized global %struct.Scaling ; the push constants
@name = private constant [7 x i8] c"values\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %i = call i32 @llvm.spv.thread.id.i32(i32 0)
  %count.at = getelementptr %struct.Scaling, ptr addrspace(13) @scaling, i32 0, i32 1
  %count = load i32, ptr addrspace(13) %count.at
  %inside = icmp ult i32 %i, %count
  br i1 %inside, label %scale, label %done

scale:
  ; A writable storage buffer of floats at set 0, binding 0.
  %values = call target("spirv.VulkanBuffer", [0 x float], 12, 1)
      @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %at = call ptr addrspace(11)
      @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x float], 12, 1) %values, i32 %i)
  %factor = load float, ptr addrspace(13) @scaling
  %old = load float, ptr addrspace(11) %at
  %new = fmul float %old, %factor
  store float %new, ptr addrspace(11) %at
  br label %done

done:
  ret void
}
