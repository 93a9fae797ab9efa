; results[i] = i * i

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %i = call i32 @llvm.spv.thread.id.i32(i32 0)
  %square = mul i32 %i, %i
  call void @put(i32 %i, i32 %square)
  ret void
}

declare void @put(i32, i32)
