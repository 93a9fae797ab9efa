; Naga has no quad operations, so a shuffle does the same.

target triple = "wgpu"

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %other = call i32 @llvm.spv.quad.read.across.x(i32 %id)
  store i32 %other, ptr addrspace(3) @out
  ret void
}

