; What is left of pointer arithmetic becomes plain instructions.

@out = addrspace(3) global i32 undef
@table = addrspace(3) global [4 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %element = getelementptr i32, ptr addrspace(3) @table, i32 %id
  %is_start = icmp eq ptr addrspace(3) %element, @table
  %word = zext i1 %is_start to i32
  store i32 %word, ptr addrspace(3) @out
  ret void
}

