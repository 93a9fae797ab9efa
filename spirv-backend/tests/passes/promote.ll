; A local whose address goes nowhere becomes values, with a block parameter where they meet.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %local = alloca i32
  store i32 1, ptr %local
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %first, label %join
first:
  store i32 2, ptr %local
  store i32 0, ptr addrspace(3) @out
  br label %join
join:
  %value = load i32, ptr %local
  store i32 %value, ptr addrspace(3) @out
  ret void
}

; ---- before
; $out0 = Workgroup i32
; $1 = Function i32
; compute @main {
; b0:
;   store $1, 0, 1
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = IEqual %1, 0
;   branch %2, b1, b2
; b1:
;   store $1, 0, 2
;   store $out0, 0, 0
;   jump b2
; b2:
;   %3: i32 = load $1, 0
;   store $out0, 0, %3
;   return
; }
; ---- after
; $out0 = Workgroup i32
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = IEqual %1, 0
;   branch %2, b1, b2(1)
; b1:
;   store $out0, 0, 0
;   jump b2(2)
; b2(%3: i32):
;   store $out0, 0, %3
;   return
; }
