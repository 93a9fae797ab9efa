; A call through a pointer becomes a choice among the functions that can arrive.

@out = addrspace(3) global i32 undef

define internal i32 @one() {
  ret i32 1
}

define internal i32 @two() {
  ret i32 2
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_first = icmp eq i32 %id, 0
  %callee = select i1 %is_first, ptr @one, ptr @two
  %result = call i32 %callee()
  store i32 %result, ptr addrspace(3) @out
  ret void
}

; ---- before
; $out0 = Workgroup i32
; $1 = function
; $2 = function
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = IEqual %1, 0
;   %3: i32 = Select %2, $1, $2
;   %4: i32 = callthrough %3, undef
;   store $out0, 0, %4
;   return
; }
; ---- after
; $out0 = Workgroup i32
; $1 = function
; $2 = function
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = IEqual %1, 0
;   %3: i32 = Select %2, $1, $2
;   %4: i1 = IEqual %3, $1
;   branch %4, b2(1), b1
; b1:
;   %5: i1 = IEqual %3, $2
;   branch %5, b2(2), b3
; b2(%6: i32):
;   store $out0, 0, %6
;   return
; b3:
;   unreachable
; }
