; An offset in bytes becomes an access chain.

@items = addrspace(3) global [64 x { float, i32 }] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %bytes = shl i32 %id, 3
  %offset = or disjoint i32 %bytes, 4
  %member = getelementptr i8, ptr addrspace(3) @items, i32 %offset
  store i32 1, ptr addrspace(3) %member
  ret void
}

