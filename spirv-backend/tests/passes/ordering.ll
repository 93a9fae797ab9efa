; Vulkan has no sequential consistency, so fences stand in for it.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  store atomic i32 1, ptr addrspace(3) @out seq_cst, align 4
  ret void
}

