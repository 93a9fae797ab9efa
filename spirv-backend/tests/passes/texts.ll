; The format of a print is read from its constant.

@format = private constant [6 x i8] c"id %u\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  call void (ptr, ...) @__spirv_DebugPrintf(ptr @format, i32 %id)
  ret void
}

declare void @__spirv_DebugPrintf(ptr, ...)

; ---- before
; $format0 = Private [6 x i8]
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   print $format0, 0, %1
;   return
; }
; ---- after
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   print "id %u", %1
;   return
; }
