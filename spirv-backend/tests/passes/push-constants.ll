; Vulkan indexes push constants only uniformly, so any other index goes to a private copy.

@out = addrspace(3) global i32 undef
@push = external addrspace(13) global { [2 x i32] }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %element = getelementptr i32, ptr addrspace(13) @push, i32 %id
  %value = load i32, ptr addrspace(13) %element
  store i32 %value, ptr addrspace(3) @out
  ret void
}

; ---- before
; $out0 = Workgroup i32
; $push1 = PushConstant { [2 x i32] }
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = offset 0, %1, 4
;   %3: i32 = load $push1, %2
;   store $out0, 0, %3
;   return
; }
; ---- after
; $out0 = Workgroup i32
; $push1 = PushConstant { [2 x i32] }
; $push2 = Function { [2 x i32] }
; compute @main {
; b0:
;   %0: i32 = load $push1, 0
;   %1: i32 = load $push1, 4
;   store $push2, 0, %0
;   store $push2, 4, %1
;   %2: <3 x i32> = builtin GlobalInvocationId
;   %3: i32 = CompositeExtract %2, #0
;   %4: i32 = offset 0, %3, 4
;   %5: i32 = load $push2, %4
;   store $out0, 0, %5
;   return
; }
