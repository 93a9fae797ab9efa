; A large function with several callers is simplified once, and then copied. `expand` has copied the others.

@out = addrspace(3) global i32 undef

define internal void @report(i32 %x) {
  %a = mul i32 2, 3
  %b = add i32 %a, 1
  %c = add i32 %b, 2
  %d = add i32 %c, 3
  %e = add i32 %d, 4
  %f = add i32 %e, 5
  %g = add i32 %f, 6
  %h = add i32 %g, 7
  %i = add i32 %h, 8
  %j = add i32 %i, 9
  %k = add i32 %j, 10
  %l = add i32 %k, 11
  %sum = add i32 %x, %l
  store i32 %sum, ptr addrspace(3) @out
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  call void @report(i32 0)
  call void @report(i32 1)
  call void @report(i32 2)
  call void @report(i32 3)
  call void @report(i32 4)
  call void @report(i32 5)
  ret void
}

; ---- before
; $out0 = Workgroup i32
; callee @report {
; b0(%0: i32, %1: token):
;   %2: i32 = IAdd %0, 72
;   store $out0, 0, %2
;   return
; }
; compute @main {
; b0:
;   inline @report 0, undef
;   inline @report 1, undef
;   inline @report 2, undef
;   inline @report 3, undef
;   inline @report 4, undef
;   inline @report 5, undef
;   return
; }
; ---- after
; $out0 = Workgroup i32
; compute @main {
; b0:
;   store $out0, 0, 72
;   store $out0, 0, 73
;   store $out0, 0, 74
;   store $out0, 0, 75
;   store $out0, 0, 76
;   store $out0, 0, 77
;   return
; }
