; An access that may reach either of two roots becomes a branch between them.

@left = addrspace(3) global i32 undef
@right = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_first = icmp eq i32 %id, 0
  %either = select i1 %is_first, ptr addrspace(3) @left, ptr addrspace(3) @right
  store i32 1, ptr addrspace(3) %either
  ret void
}

; ---- before
; $left0 = Workgroup i32
; $right1 = Workgroup i32
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = IEqual %1, 0
;   %3: i32 = Select %2, $left0, $right1
;   store %3, 0, 1
;   return
; }
; ---- after
; $left0 = Workgroup i32
; $right1 = Workgroup i32
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = IEqual %1, 0
;   %3: i32 = Select %2, $left0, $right1
;   %4: i1 = IEqual %3, $right1
;   branch %4, b1, b2
; b1:
;   store $right1, 0, 1
;   jump b3
; b2:
;   store $left0, 0, 1
;   jump b3
; b3:
;   return
; }
