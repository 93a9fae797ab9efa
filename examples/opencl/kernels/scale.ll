; kernel void scale(global float *data, float factor) { data[get_global_id(0)] *= factor; }
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @scale(ptr addrspace(1) %data, float %factor) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %element = getelementptr float, ptr addrspace(1) %data, i64 %id
  %old = load float, ptr addrspace(1) %element
  %new = fmul float %old, %factor
  store float %new, ptr addrspace(1) %element
  ret void
}
