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
; $latest_busy_trip1 = Workgroup i32 as declared
; compute @main {
; b0:
;   AtomicStore &$latest_busy_trip1, 2, 0, 0
;   ControlBarrier 2, 2, 264
;   jump b1(0, 0, undef)
; b1(%0: i32, %1: i32, %2: i32):
;   switch %0, b5(%0, %2), 0: b2, 1: b4
; b2:
;   %3: <3 x i32> = builtin GlobalInvocationId
;   %4: i32 = CompositeExtract %3, #0
;   %5: i1 = IEqual %4, 0
;   branch %5, b5(65536, %4), b3
; b3:
;   jump b5(1, %4)
; b4:
;   converge undef
;   Store &$out0, %2
;   jump b5(65536, %2)
; b5(%6: i32, %7: i32):
;   %8: i32 = IAdd %1, 1
;   %9: i1 = ULessThan %6, 65536
;   branch %9, b6, b7
; b6:
;   AtomicStore &$latest_busy_trip1, 2, 0, %8
;   jump b7
; b7:
;   ControlBarrier 2, 2, 264
;   %10: i32 = AtomicLoad &$latest_busy_trip1, 2, 0
;   %11: i1 = ULessThan %10, %8
;   branch %11, b8, b1(%6, %8, %7)
; b8:
;   return
; }
