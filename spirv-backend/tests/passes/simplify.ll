; What is computed twice is computed once.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %first = mul i32 %id, %id
  %second = mul i32 %id, %id
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(3) @out
  ret void
}

; ---- before
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = IMul %1, %1
;   %3: i32 = IMul %1, %1
;   %4: i32 = IAdd %2, %3
;   Store &$out0, %4
;   return
; }
; ---- after
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = IMul %1, %1
;   %3: i32 = IAdd %2, %2
;   Store &$out0, %3
;   return
; }
