; Naga takes the sign of an operation from its operands.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %half = ashr i32 %id, 1
  store i32 %half, ptr addrspace(3) @out
  ret void
}

