; `if (a || b)` does not nest, so a variable carries the choice and no block is copied.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %a = icmp eq i32 %id, 0
  br i1 %a, label %then, label %second
second:
  %loaded = load i32, ptr addrspace(3) @out
  %b = icmp eq i32 %loaded, 0
  br i1 %b, label %then, label %end
then:
  store i32 1, ptr addrspace(3) @out
  br label %end
end:
  ret void
}

; ---- before
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = IEqual %1, 0
;   branch %2, b2, b1
; b1:
;   %3: i32 = Load &$out0
;   %4: i1 = IEqual %3, 0
;   branch %4, b2, b3
; b2:
;   Store &$out0, 1
;   jump b3
; b3:
;   return
; }
; ---- after
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = IEqual %1, 0
;   branch %2, b2(2), b1 [merge b2]
; b1:
;   %3: i32 = Load &$out0
;   %4: i1 = IEqual %3, 0
;   %5: i32 = Select %4, 2, 3
;   jump b2(%5)
; b2(%6: i32):
;   %7: i1 = IEqual %6, 2
;   branch %7, b3, b4 [merge b4]
; b3:
;   Store &$out0, 1
;   jump b4
; b4:
;   return
; }
