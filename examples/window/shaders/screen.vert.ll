; ModuleID = 'window/shaders/screen.vert.hlsl'
source_filename = "window/shaders/screen.vert.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-vertex"

@SV_VertexID = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant i32, !spirv.Decorations !0
@SV_Position = external hidden thread_local local_unnamed_addr addrspace(8) global <4 x float>, !spirv.Decorations !2
@UV0 = external hidden thread_local local_unnamed_addr addrspace(8) global <2 x float>, !spirv.Decorations !4

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem: none)
define void @main() local_unnamed_addr #0 {
  %1 = load i32, ptr addrspace(7) @SV_VertexID, align 4
  %2 = shl i32 %1, 1
  %3 = and i32 %2, 2
  %4 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %3 to float
  %5 = insertelement <2 x float> poison, float %4, i64 0
  %6 = and i32 %1, 2
  %7 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %6 to float
  %8 = insertelement <2 x float> %5, float %7, i64 1
  %9 = tail call reassoc nnan ninf nsz arcp afn <2 x float> @llvm.fmuladd.v2f32(<2 x float> %8, <2 x float> splat (float 2.000000e+00), <2 x float> splat (float -1.000000e+00))
  %10 = shufflevector <2 x float> %9, <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %11 = shufflevector <4 x float> %10, <4 x float> <float poison, float poison, float 0.000000e+00, float 1.000000e+00>, <4 x i32> <i32 0, i32 1, i32 6, i32 7>
  store <4 x float> %11, ptr addrspace(8) @SV_Position, align 4
  store <2 x float> %8, ptr addrspace(8) @UV0, align 4
  ret void
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x float> @llvm.fmuladd.v2f32(<2 x float>, <2 x float>, <2 x float>) #1

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem: none) "frame-pointer"="all" "hlsl.shader"="vertex" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!6}
!llvm.errno.tbaa = !{!7}

!0 = !{!1}
!1 = !{i32 11, i32 42}
!2 = !{!3}
!3 = !{i32 11, i32 0}
!4 = !{!5}
!5 = !{i32 30, i32 0}
!6 = !{i32 7, !"frame-pointer", i32 2}
!7 = !{!8, !9, i64 0}
!8 = !{!"__libc_errno", !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C++ TBAA"}
