; An access that may reach either of two roots becomes a branch between them.

@left = addrspace(3) global i32 undef
@right = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_first = icmp eq i32 %id, 0
  %either = select i1 %is_first, ptr addrspace(3) @left, ptr addrspace(3) @right
  store i32 1, ptr addrspace(3) %either
  ret void
}

