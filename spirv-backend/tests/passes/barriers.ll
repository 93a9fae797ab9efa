; An invocation that traps still meets the others at their barriers.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %fail, label %meet
fail:
  call void @llvm.trap()
  unreachable
meet:
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  store i32 %id, ptr addrspace(3) @out
  ret void
}

; ---- before
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = IEqual %1, 0
;   branch %2, b1, b2
; b1:
;   trap
; b2:
;   ControlBarrier 2, 2, 264
;   converge undef
;   Store &$out0, %1
;   return
; }
; ---- after
; $out0 = Workgroup i32 as declared
; compute @main {
; b0:
;   %0: <3 x i32> = builtin GlobalInvocationId
;   %1: i32 = CompositeExtract %0, #0
;   %2: i1 = IEqual %1, 0
;   branch %2, b2(0), b1
; b1:
;   jump b2(1)
; b2(%3: i1):
;   ControlBarrier 2, 2, 264
;   converge undef
;   branch %3, b3, b4
; b3:
;   Store &$out0, %1
;   return
; b4:
;   return
; }
