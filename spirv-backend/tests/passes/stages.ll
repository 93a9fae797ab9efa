; An entry point may use only what its stage has.

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  call void @llvm.spv.discard()
  ret void
}

