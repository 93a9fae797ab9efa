; A handle becomes a root with a binding.

%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %buffer = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %element = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %buffer, i32 3)
  store i32 1, ptr addrspace(11) %element
  ret void
}

; ---- before
; compute @main {
; b0:
;   %0: i32 = handle 0, 2, 1, 0, 0
;   store %0, 12, 1
;   return
; }
; ---- after
; $0 = StorageBuffer target("spirv.VulkanBuffer", [0 x i32], 12, 1) set 0 binding 2
; compute @main {
; b0:
;   store $0, 12, 1
;   return
; }
