; A bounds check of rustc's that an earlier branch has decided goes away.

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
;   branch %2, b1, b4
; b1:
;   %3: i1 = ULessThan %1, 16
;   branch %3, b2, b3
; b2:
;   store $0, 0, %1
;   jump b4
; b3:
;   trap
; b4:
;   return
; }
; ---- after
; $0 = Workgroup i32
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = ULessThan %1, 4
;   branch %2, b1, b2
; b1:
;   store $0, 0, %1
;   jump b2
; b2:
;   return
; }
