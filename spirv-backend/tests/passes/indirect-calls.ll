; A call through a pointer becomes a choice among the functions that can arrive.

@out = addrspace(3) global i32 undef

define internal i32 @one() {
  ret i32 1
}

define internal i32 @two() {
  ret i32 2
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_first = icmp eq i32 %id, 0
  %callee = select i1 %is_first, ptr @one, ptr @two
  %result = call i32 %callee()
  store i32 %result, ptr addrspace(3) @out
  ret void
}

