; An `i8` lies zero-extended in a word, and a struct is its members.

@out = addrspace(3) global { i32, i32 } undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %byte = trunc i32 %id to i8
  %next = add i8 %byte, 1
  %wide = zext i8 %next to i32
  %pair = insertvalue { i32, i32 } zeroinitializer, i32 %wide, 1
  store { i32, i32 } %pair, ptr addrspace(3) @out
  ret void
}

; ---- before
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i8 = UConvert %1
;   %3: i8 = IAdd %2, 1
;   %4: i32 = UConvert %3
;   %5: { i32, i32 } = CompositeInsert %4, 0, #1
;   store @out, %5
;   return
; }
; ---- after
; $out0 = Workgroup { i32, i32 }
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = BitwiseAnd %1, 255
;   %3: i32 = IAdd %2, 1
;   %4: i32 = BitwiseAnd %3, 255
;   %5: i32 = freeze %4
;   store $out0, 0, 0
;   store $out0, 4, %5
;   return
; }
