; An offset in bytes becomes an access chain.

@items = addrspace(3) global [64 x { float, i32 }] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %bytes = shl i32 %id, 3
  %offset = or disjoint i32 %bytes, 4
  %member = getelementptr i8, ptr addrspace(3) @items, i32 %offset
  store i32 1, ptr addrspace(3) %member
  ret void
}

; ---- before
; $items0 = Workgroup [64 x { float, i32 }] as words
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = ShiftLeftLogical %1, 3
;   %3: i32 = BitwiseOr %2, 4
;   %4: i32 = offset 0, %3, 1
;   store $items0, %4, 1
;   return
; }
; ---- after
; $items0 = Workgroup [64 x { float, i32 }] as words
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = ShiftLeftLogical %1, 3
;   %3: i32 = BitwiseOr %2, 4
;   %4: i32 = offset 0, %3, 1
;   %5: i32 = ShiftRightLogical %3, 2
;   %6: Workgroup i32* = AccessChain &$items0, %5
;   Store %6, 1
;   return
; }
