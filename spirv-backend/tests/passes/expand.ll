; An intrinsic becomes instructions, still on the types that the program gave it.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %sum = call i32 @llvm.uadd.sat.i32(i32 %id, i32 7)
  store i32 %sum, ptr addrspace(3) @out
  ret void
}

