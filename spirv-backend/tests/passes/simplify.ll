; What is computed twice is computed once.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %first = mul i32 %id, %id
  %second = mul i32 %id, %id
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(3) @out
  ret void
}

