; A bounds check of rustc's goes away if an earlier branch, or the size of the workgroup, has decided it.

@"spirv.variable Workgroup of=shader::main" = global i32 undef

define void @"spirv.entry GLCompute LocalSize=64,1,1 path=shader::main"() {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_low = icmp ult i32 %id, 4
  br i1 %is_low, label %low, label %end
low:
  %is_within = icmp ult i32 %id, 16
  br i1 %is_within, label %within, label %beyond
beyond:
  call void @llvm.trap()
  unreachable
within:
  %local = call i32 @llvm.spv.thread.id.in.group.i32(i32 0)
  %is_in_group = icmp ult i32 %local, 64
  br i1 %is_in_group, label %in_group, label %beyond
in_group:
  %is_not_last = icmp ult i32 %local, 63
  br i1 %is_not_last, label %not_last, label %beyond
not_last:
  store i32 %id, ptr @"spirv.variable Workgroup of=shader::main"
  br label %end
end:
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"rustc version 1.89.0"}

; ---- before
; $0 = Workgroup i32
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = ULessThan %1, 4
;   branch %2, b1, b6
; b1:
;   %3: i1 = ULessThan %1, 16
;   branch %3, b2, b5
; b2:
;   %4: <3 x i32> = builtin LocalInvocationId
;   %5: i32 = CompositeExtract %4, #0
;   %6: i1 = ULessThan %5, 64
;   branch %6, b3, b5
; b3:
;   %7: i1 = ULessThan %5, 63
;   branch %7, b4, b5
; b4:
;   store $0, 0, %1
;   jump b6
; b5:
;   trap
; b6:
;   return
; }
; ---- after
; $0 = Workgroup i32
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = ULessThan %1, 4
;   branch %2, b1, b4
; b1:
;   %3: <3 x i32> = builtin LocalInvocationId
;   %4: i32 = CompositeExtract %3, #0
;   %5: i1 = ULessThan %4, 63
;   branch %5, b2, b3
; b2:
;   store $0, 0, %1
;   jump b4
; b3:
;   trap
; b4:
;   return
; }
