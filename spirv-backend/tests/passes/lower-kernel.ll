; A kernel keeps its pointers, and casts each to the type that it accesses.

target triple = "spirv64"

define spir_kernel void @fill(ptr addrspace(1) %out) {
  store float 1.0, ptr addrspace(1) %out
  ret void
}

