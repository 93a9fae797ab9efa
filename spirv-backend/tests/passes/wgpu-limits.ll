; What wgpu lacks, and nothing expands, is an error at its line.

target triple = "wgpu"

%Texels = type target("spirv.Image", float, 5, 2, 0, 0, 2, 3)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %texels = call %Texels @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.spv.resource.store.typedbuffer(%Texels %texels, i32 0, float 1.0)
  ret void
}

; ---- before
; $0 = UniformConstant target("spirv.Image", float, 5, 2, 0, 0, 2, 3) set 0 binding 0 as declared
; compute @main {
; b0:
;   %0: target("spirv.Image", float, 5, 2, 0, 0, 2, 3) = Load &$0
;   ImageWrite %0, 0, <1.0, 0.0, 0.0, 0.0>
;   return
; }
; ---- after
; error: wgpu cannot have a texel buffer
;  --> wgpu-limits.ll:8:13
;   |
; 8 |   %texels = call %Texels @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
;   |             ^^^^
;   |
;   = help: docs/wgpu.md lists what it lacks; a Vulkan target has this
