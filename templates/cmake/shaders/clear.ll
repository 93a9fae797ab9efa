; results[i] = 0

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %i = call i32 @llvm.spv.thread.id.i32(i32 0)
  call void @put(i32 %i, i32 0)
  ret void
}

declare void @put(i32, i32)
