; An invocation that traps still meets the others at their barriers.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %fail, label %meet
fail:
  call void @llvm.trap()
  unreachable
meet:
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  store i32 %id, ptr addrspace(3) @out
  ret void
}

