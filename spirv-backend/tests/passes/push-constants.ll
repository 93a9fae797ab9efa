; Vulkan indexes push constants only uniformly, so any other index goes to a private copy.

@out = addrspace(3) global i32 undef
@push = external addrspace(13) global { [2 x i32] }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %element = getelementptr i32, ptr addrspace(13) @push, i32 %id
  %value = load i32, ptr addrspace(13) %element
  store i32 %value, ptr addrspace(3) @out
  ret void
}

