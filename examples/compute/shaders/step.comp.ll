; ModuleID = 'compute/shaders/step.comp.hlsl'
source_filename = "compute/shaders/step.comp.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%struct.Step = type { float, i32 }
%__cblayout_World = type <{ <3 x float>, float }>
%struct.Particle = type { <3 x float>, float, <3 x float>, float }

@tick = external hidden local_unnamed_addr addrspace(13) externally_initialized global %struct.Step, align 1, !dbg !0
@World.cb = internal global target("spirv.VulkanBuffer", %__cblayout_World, 2, 0) poison
@gravity = external hidden local_unnamed_addr addrspace(12) global <3 x float>, align 4
@floor_height = external hidden local_unnamed_addr addrspace(12) global float, align 4
@World.str = private unnamed_addr constant [6 x i8] c"World\00", align 1
@.str = private unnamed_addr constant [10 x i8] c"particles\00", align 1
@llvm.compiler.used = appending addrspace(10) global [1 x ptr] [ptr @World.cb], section "llvm.metadata"

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", %__cblayout_World, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Worlds_2_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #1

; Function Attrs: convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none)
define void @main() local_unnamed_addr #2 {
  %1 = tail call token @llvm.experimental.convergence.entry()
  %2 = tail call target("spirv.VulkanBuffer", %__cblayout_World, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Worlds_2_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @World.str), !dbg !91
  store target("spirv.VulkanBuffer", %__cblayout_World, 2, 0) %2, ptr @World.cb, align 8, !dbg !91
    #dbg_value(i32 0, !94, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !103)
    #dbg_value(i32 1, !97, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !103)
    #dbg_value(i32 1, !98, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !103)
    #dbg_value(i32 0, !99, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !103)
    #dbg_value(ptr @.str, !100, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !103)
    #dbg_value(i32 0, !101, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !103)
    #dbg_value(ptr poison, !109, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !113)
    #dbg_value(ptr undef, !112, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !113)
  %3 = tail call i32 @llvm.spv.thread.id.i32(i32 0)
    #dbg_value(<3 x i32> poison, !115, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !124)
  %4 = load i32, ptr addrspace(13) getelementptr inbounds nuw (i8, ptr addrspace(13) @tick, i64 4), align 1, !dbg !125, !tbaa !127
  %5 = icmp ult i32 %3, %4, !dbg !130
  br i1 %5, label %6, label %31, !dbg !130

6:                                                ; preds = %0
  %7 = tail call target("spirv.VulkanBuffer", [0 x %struct.Particle], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0s_struct.Particles_12_1t(i32 1, i32 0, i32 1, i32 0, ptr nonnull @.str), !dbg !103
    #dbg_value(ptr poison, !131, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !135)
    #dbg_value(i32 %3, !134, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !135)
  %8 = call noundef align 1 dereferenceable(32) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0s_struct.Particles_12_1t.i32(target("spirv.VulkanBuffer", [0 x %struct.Particle], 12, 1) %7, i32 %3) [ "convergencectrl"(token %1) ], !dbg !135
  %9 = load <3 x float>, ptr addrspace(11) %8, align 1, !dbg !137, !tbaa !138
  %10 = getelementptr inbounds nuw i8, ptr addrspace(11) %8, i64 12, !dbg !137
  %11 = load float, ptr addrspace(11) %10, align 1, !dbg !137, !tbaa !139
  %12 = getelementptr inbounds nuw i8, ptr addrspace(11) %8, i64 16, !dbg !137
  %13 = load <3 x float>, ptr addrspace(11) %12, align 1, !dbg !137, !tbaa !138
  %14 = getelementptr inbounds nuw i8, ptr addrspace(11) %8, i64 28, !dbg !137
  %15 = load float, ptr addrspace(11) %14, align 1, !dbg !137, !tbaa !139
  %16 = load <3 x float>, ptr addrspace(12) @gravity, align 4, !dbg !140, !tbaa !138
  %17 = fneg reassoc nnan ninf nsz arcp afn float %15, !dbg !141
  %18 = insertelement <3 x float> poison, float %17, i64 0, !dbg !141
  %19 = shufflevector <3 x float> %18, <3 x float> poison, <3 x i32> zeroinitializer, !dbg !141
  %20 = tail call reassoc nnan ninf nsz arcp afn <3 x float> @llvm.fmuladd.v3f32(<3 x float> %19, <3 x float> %13, <3 x float> %16), !dbg !141
  %21 = load float, ptr addrspace(13) @tick, align 1, !dbg !142, !tbaa !143
  %22 = insertelement <3 x float> poison, float %21, i64 0, !dbg !144
  %23 = shufflevector <3 x float> %22, <3 x float> poison, <3 x i32> zeroinitializer, !dbg !144
  %24 = tail call reassoc nnan ninf nsz arcp afn <3 x float> @llvm.fmuladd.v3f32(<3 x float> %20, <3 x float> %23, <3 x float> %13), !dbg !145
  %25 = tail call reassoc nnan ninf nsz arcp afn <3 x float> @llvm.fmuladd.v3f32(<3 x float> %24, <3 x float> %23, <3 x float> %9), !dbg !146
  %26 = extractelement <3 x float> %25, i64 1, !dbg !147
  %27 = load float, ptr addrspace(12) @floor_height, align 4, !dbg !148, !tbaa !139
  %28 = tail call reassoc nnan ninf nsz arcp afn float @llvm.maxnum.f32(float %26, float %27), !dbg !149
  %29 = insertelement <3 x float> %25, float %28, i64 1, !dbg !150
  %30 = fadd reassoc nnan ninf nsz arcp afn float %21, %11, !dbg !151
    #dbg_value(ptr poison, !131, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !152)
    #dbg_value(i32 %3, !134, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !152)
  store <3 x float> %29, ptr addrspace(11) %8, align 1, !dbg !154, !tbaa !138
  store float %30, ptr addrspace(11) %10, align 1, !dbg !154, !tbaa !139
  store <3 x float> %24, ptr addrspace(11) %12, align 1, !dbg !154, !tbaa !138
  br label %31, !dbg !155

31:                                               ; preds = %0, %6
  ret void
}

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.spv.thread.id.i32(i32) #3

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <3 x float> @llvm.fmuladd.v3f32(<3 x float>, <3 x float>, <3 x float>) #4

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.maxnum.f32(float, float) #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", [0 x %struct.Particle], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0s_struct.Particles_12_1t(i32, i32, i32, i32, ptr) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0s_struct.Particles_12_1t.i32(target("spirv.VulkanBuffer", [0 x %struct.Particle], 12, 1), i32) #1

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none) "frame-pointer"="all" "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nofree nosync nounwind willreturn memory(none) }
attributes #4 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!2}
!hlsl.cbs = !{!78}
!llvm.module.flags = !{!79, !80, !81}
!dx.source.contents = !{!82, !83}
!dx.source.defines = !{!84}
!dx.source.mainFileName = !{!85}
!dx.source.args = !{!84}
!llvm.errno.tbaa = !{!86}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 13, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "tick", scope: !2, file: !3, line: 14, type: !73, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !4, globals: !70, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "compute/shaders/step.comp.hlsl", directory: ".")
!4 = !{!5, !7, !22}
!5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!6 = !DICompositeType(tag: DW_TAG_structure_type, name: "__hlsl_resource_t", file: !3, flags: DIFlagFwdDecl)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64, dwarfAddressSpace: 11)
!8 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Particle", file: !3, line: 3, size: 256, flags: DIFlagTypePassByReference | DIFlagNonTrivial, elements: !9)
!9 = !{!10, !19, !20, !21}
!10 = !DIDerivedType(tag: DW_TAG_member, name: "position", scope: !8, file: !3, line: 4, baseType: !11, size: 96)
!11 = !DIDerivedType(tag: DW_TAG_typedef, name: "float3", scope: !13, file: !12, line: 26, baseType: !14)
!12 = !DIFile(filename: "../templates/hlsl/include/hlsl.h", directory: ".")
!13 = !DINamespace(name: "hlsl", scope: null)
!14 = !DIDerivedType(tag: DW_TAG_typedef, name: "vector<float, 3>", scope: !13, file: !3, baseType: !15)
!15 = !DICompositeType(tag: DW_TAG_array_type, baseType: !16, size: 96, flags: DIFlagVector, elements: !17)
!16 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!17 = !{!18}
!18 = !DISubrange(count: 3)
!19 = !DIDerivedType(tag: DW_TAG_member, name: "age", scope: !8, file: !3, line: 5, baseType: !16, size: 32, offset: 96)
!20 = !DIDerivedType(tag: DW_TAG_member, name: "velocity", scope: !8, file: !3, line: 6, baseType: !11, size: 96, offset: 128)
!21 = !DIDerivedType(tag: DW_TAG_member, name: "drag", scope: !8, file: !3, line: 7, baseType: !16, size: 32, offset: 224)
!22 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "RWStructuredBuffer<Particle>", scope: !13, size: 128, flags: DIFlagTypePassByReference | DIFlagNonTrivial, elements: !23, templateParams: !68)
!23 = !{!24, !25, !26, !30, !35, !39, !47, !48, !53, !56, !61, !64, !65}
!24 = !DIDerivedType(tag: DW_TAG_member, name: "__handle", scope: !22, file: !3, line: 32, baseType: !5, size: 64)
!25 = !DIDerivedType(tag: DW_TAG_member, name: "__counter_handle", scope: !22, file: !3, line: 32, baseType: !5, size: 64, offset: 64)
!26 = !DISubprogram(name: "RWStructuredBuffer", linkageName: "_ZN4hlsl18RWStructuredBufferI8ParticleEC4Ev", scope: !22, file: !3, type: !27, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!27 = !DISubroutineType(types: !28)
!28 = !{null, !29}
!29 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !22, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer, dwarfAddressSpace: 0)
!30 = !DISubprogram(name: "RWStructuredBuffer", linkageName: "_ZN4hlsl18RWStructuredBufferI8ParticleEC4ERKS2_", scope: !22, file: !3, type: !31, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!31 = !DISubroutineType(types: !32)
!32 = !{null, !29, !33}
!33 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !34, size: 64, dwarfAddressSpace: 0)
!34 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !22)
!35 = !DISubprogram(name: "operator=", linkageName: "_ZN4hlsl18RWStructuredBufferI8ParticleEaSERKS2_", scope: !22, file: !3, type: !36, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!36 = !DISubroutineType(types: !37)
!37 = !{!38, !29, !33}
!38 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !22, size: 64, dwarfAddressSpace: 0)
!39 = !DISubprogram(name: "__createFromBindingWithImplicitCounter", linkageName: "_ZN4hlsl18RWStructuredBufferI8ParticleE38__createFromBindingWithImplicitCounterEjjijPKcj", scope: !22, file: !3, type: !40, flags: DIFlagPublic | DIFlagPrototyped | DIFlagStaticMember, spFlags: DISPFlagOptimized)
!40 = !DISubroutineType(types: !41)
!41 = !{!22, !42, !42, !43, !42, !44, !42}
!42 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!43 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!44 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !45, size: 64, dwarfAddressSpace: 0)
!45 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !46)
!46 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!47 = !DISubprogram(name: "__createFromImplicitBindingWithImplicitCounter", linkageName: "_ZN4hlsl18RWStructuredBufferI8ParticleE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj", scope: !22, file: !3, type: !40, flags: DIFlagPublic | DIFlagPrototyped | DIFlagStaticMember, spFlags: DISPFlagOptimized)
!48 = !DISubprogram(name: "operator[]", linkageName: "_ZNK4hlsl18RWStructuredBufferI8ParticleEixEj", scope: !22, file: !3, type: !49, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!49 = !DISubroutineType(types: !50)
!50 = !{!51, !52, !42}
!51 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !8, size: 64, dwarfAddressSpace: 11)
!52 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !34, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer, dwarfAddressSpace: 0)
!53 = !DISubprogram(name: "Load", linkageName: "_ZNK4hlsl18RWStructuredBufferI8ParticleE4LoadEj", scope: !22, file: !3, type: !54, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!54 = !DISubroutineType(types: !55)
!55 = !{!8, !52, !42}
!56 = !DISubprogram(name: "Load", linkageName: "_ZNK4hlsl18RWStructuredBufferI8ParticleE4LoadEjRj", scope: !22, file: !3, type: !57, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!57 = !DISubroutineType(types: !58)
!58 = !{!8, !52, !42, !59}
!59 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !60)
!60 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !42, size: 64, dwarfAddressSpace: 0)
!61 = !DISubprogram(name: "IncrementCounter", linkageName: "_ZN4hlsl18RWStructuredBufferI8ParticleE16IncrementCounterEv", scope: !22, file: !3, type: !62, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!62 = !DISubroutineType(types: !63)
!63 = !{!42, !29}
!64 = !DISubprogram(name: "DecrementCounter", linkageName: "_ZN4hlsl18RWStructuredBufferI8ParticleE16DecrementCounterEv", scope: !22, file: !3, type: !62, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!65 = !DISubprogram(name: "GetDimensions", linkageName: "_ZN4hlsl18RWStructuredBufferI8ParticleE13GetDimensionsERjS3_", scope: !22, file: !3, type: !66, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!66 = !DISubroutineType(types: !67)
!67 = !{null, !29, !59, !59}
!68 = !{!69}
!69 = !DITemplateTypeParameter(name: "element_type", type: !8)
!70 = !{!0, !71}
!71 = !DIGlobalVariableExpression(var: !72, expr: !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef))
!72 = distinct !DIGlobalVariable(name: "particles", linkageName: "_ZL9particles", scope: !2, file: !3, line: 20, type: !22, isLocal: true, isDefinition: true)
!73 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Step", file: !3, line: 10, size: 64, flags: DIFlagTypePassByReference | DIFlagNonTrivial, elements: !74)
!74 = !{!75, !76}
!75 = !DIDerivedType(tag: DW_TAG_member, name: "seconds", scope: !73, file: !3, line: 11, baseType: !16, size: 32)
!76 = !DIDerivedType(tag: DW_TAG_member, name: "count", scope: !73, file: !3, line: 12, baseType: !77, size: 32, offset: 32)
!77 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", scope: !13, file: !12, line: 18, baseType: !42)
!78 = !{ptr @World.cb, ptr addrspace(12) @gravity, ptr addrspace(12) @floor_height}
!79 = !{i32 7, !"Dwarf Version", i32 4}
!80 = !{i32 2, !"Debug Info Version", i32 3}
!81 = !{i32 7, !"frame-pointer", i32 2}
!82 = !{!"compute/shaders/step.comp.hlsl", !"// Advances falling particles by one time step.\0A\0Astruct Particle {\0A    float3 position;\0A    float age;\0A    float3 velocity;\0A    float drag;\0A};\0A\0Astruct Step {\0A    float seconds;\0A    uint count;\0A};\0A[[vk::push_constant]] Step tick;\0A\0A[[vk::binding(0, 0)]] cbuffer World {\0A    float3 gravity;\0A    float floor_height;\0A};\0A[[vk::binding(0, 1)]] RWStructuredBuffer<Particle> particles;\0A\0A[numthreads(64, 1, 1)]\0Avoid main(uint3 id : SV_DispatchThreadID) {\0A    if (id.x >= tick.count)\0A        return;\0A    Particle particle = particles[id.x];\0A    particle.velocity += (gravity - particle.drag * particle.velocity) * tick.seconds;\0A    particle.position += particle.velocity * tick.seconds;\0A    particle.position.y = max(particle.position.y, floor_height);\0A    particle.age += tick.seconds;\0A    particles[id.x] = particle;\0A}\0A"}
!83 = !{!"../templates/hlsl/include/hlsl.h", !"// Stands in for clang's hlsl.h, which packaged builds of clang 23 leave out.\0A// It declares the type names and the few helpers that clang's two generated\0A// intrinsic tables (which are installed) rely on.\0A#pragma once\0A#pragma clang system_header\0A\0A#define _HLSL_BUILTIN_ALIAS(name) __attribute__((clang_builtin_alias(name)))\0A#define _HLSL_AVAILABILITY(...)\0A#define _HLSL_16BIT_AVAILABILITY(...)\0A\0Anamespace hlsl {\0A\0A#define ROW(T, R) \\\0A  typedef vector<T, R> T##R; \\\0A  typedef matrix<T, R, 1> T##R##x1; typedef matrix<T, R, 2> T##R##x2; \\\0A  typedef matrix<T, R, 3> T##R##x3; typedef matrix<T, R, 4> T##R##x4;\0A#define SHAPES(T) ROW(T, 1) ROW(T, 2) ROW(T, 3) ROW(T, 4)\0Atypedef unsigned int uint;\0Atypedef unsigned int uint32_t;\0Atypedef int int32_t;\0Atypedef unsigned long uint64_t;\0Atypedef long int64_t;\0Atypedef float float32_t;\0Atypedef double float64_t;\0ASHAPES(bool) SHAPES(int) SHAPES(uint) SHAPES(int32_t) SHAPES(uint32_t) SHAPES(int64_t) SHAPES(uint64_t)\0ASHAPES(half) SHAPES(float) SHAPES(double) SHAPES(float32_t) SHAPES(float64_t)\0A#ifdef __HLSL_ENABLE_16_BIT\0Atypedef unsigned short uint16_t;\0Atypedef short int16_t;\0Atypedef half float16_t;\0ASHAPES(int16_t) SHAPES(uint16_t) SHAPES(float16_t)\0A#endif\0A#undef SHAPES\0A#undef ROW\0A\0A#include <hlsl_alias_intrinsics_gen.inc>\0A\0Anamespace __detail {\0Atemplate <typename T, bool = __is_arithmetic(T)> struct Scalar {};\0Atemplate <typename T> struct Scalar<T, true> { using Type = T; };\0Atemplate <typename T> using IfScalar = typename Scalar<T>::Type;\0A} // namespace __detail\0A\0Atemplate <typename T> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_select) T select(bool, T, T);\0Atemplate <typename T, int N> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_select) vector<T, N> select(vector<bool, N>, vector<T, N>, vector<T, N>);\0Atemplate <typename T, int N> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_select) vector<T, N> select(vector<bool, N>, T, vector<T, N>);\0Atemplate <typename T, int N> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_select) vector<T, N> select(vector<bool, N>, vector<T, N>, T);\0Atemplate <typename T, int N> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_select) vector<__detail::IfScalar<T>, N> select(vector<bool, N>, T, T);\0A\0Anamespace __detail {\0Atemplate <typename T> T length_impl(T v) { return abs(v); }\0Atemplate <typename T, int N> T length_impl(vector<T, N> v) { return __builtin_spirv_length(v); }\0Atemplate <typename T> T reflect_impl(T ray, T normal) { return ray - 2 * ray * normal * normal; }\0Atemplate <typename T, int N> vector<T, N> reflect_impl(vector<T, N> ray, vector<T, N> normal) { return __builtin_spirv_reflect(ray, normal); }\0Atemplate <typename T, typename E> T refract_impl(T ray, T normal, E eta) { return __builtin_spirv_refract(ray, normal, eta); }\0Atemplate <typename T> T faceforward_impl(T n, T ray, T reference) { return select<T>(dot(ray, reference) < 0, n, -n); }\0Atemplate <typename T> T smoothstep_impl(T low, T high, T v) { return __builtin_spirv_smoothstep(low, high, v); }\0Atemplate <typename T> T fmod_impl(T a, T b) { return __builtin_elementwise_fmod(a, b); }\0Atemplate <typename T> T fmod_vec_impl(T a, T b) { return __builtin_elementwise_fmod(a, b); }\0Atemplate <typename T> T ddx_impl(T v) { return __builtin_spirv_ddx(v); }\0Atemplate <typename T> T ddy_impl(T v) { return __builtin_spirv_ddy(v); }\0Atemplate <typename T> T fwidth_impl(T v) { return __builtin_spirv_fwidth(v); }\0Ainline float dot2add_impl(half2 a, half2 b, float sum) { return sum + dot(a, b); }\0Atemplate <typename T> vector<T, 4> lit_impl(T nl, T nh, T power) {\0A  T specular = select<T>(or(nl < 0, nh < 0), 0, exp(power * log(nh)));\0A  return vector<T, 4>(1, select<T>(nl < 0, 0, nl), specular, 1);\0A}\0A} // namespace __detail\0A\0A#include <hlsl_inline_intrinsics_gen.inc>\0A\0A#define REINTERPRET(name, To) \\\0A  template <typename T> To name(T v) { return __builtin_bit_cast(To, v); } \\\0A  template <typename T, int N> vector<To, N> name(vector<T, N> v) { return __builtin_bit_cast(vector<To, N>, v); }\0AREINTERPRET(asfloat, float) REINTERPRET(asint, int) REINTERPRET(asuint, uint)\0A#ifdef __HLSL_ENABLE_16_BIT\0AREINTERPRET(asfloat16, half) REINTERPRET(asint16, int16_t) REINTERPRET(asuint16, uint16_t)\0A#endif\0A#undef REINTERPRET\0A#define SPLIT(N) _HLSL_BUILTIN_ALIAS(__builtin_hlsl_elementwise_splitdouble) void asuint(double##N, out uint##N, out uint##N);\0ASPLIT() SPLIT(2) SPLIT(3) SPLIT(4)\0A#undef SPLIT\0A\0Atemplate <typename T> uint firstbithigh(T v) { return __builtin_hlsl_elementwise_firstbithigh(v); }\0Atemplate <typename T, int N> vector<uint, N> firstbithigh(vector<T, N> v) { return __builtin_hlsl_elementwise_firstbithigh(v); }\0A\0Atemplate <typename T> T mul(T a, T b) { return a * b; }\0Atemplate <typename T, int N> vector<T, N> mul(T a, vector<T, N> b) { return a * b; }\0Atemplate <typename T, int N> vector<T, N> mul(vector<T, N> a, T b) { return a * b; }\0Atemplate <typename T, int R, int C> matrix<T, R, C> mul(T a, matrix<T, R, C> b) { return a * b; }\0Atemplate <typename T, int R, int C> matrix<T, R, C> mul(matrix<T, R, C> a, T b) { return a * b; }\0Atemplate <typename T, int N> T mul(vector<T, N> a, vector<T, N> b) { return dot(a, b); }\0Atemplate <int N> double mul(vector<double, N> a, vector<double, N> b) {\0A  double sum = 0;\0A  for (int i = 0; i < N; ++i) sum += a[i] * b[i];\0A  return sum;\0A}\0Atemplate <typename T, int R, int C> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_mul) vector<T, C> mul(vector<T, R>, matrix<T, R, C>);\0Atemplate <typename T, int R, int C> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_mul) vector<T, R> mul(matrix<T, R, C>, vector<T, C>);\0Atemplate <typename T, int R, int K, int C> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_mul) matrix<T, R, C> mul(matrix<T, R, K>, matrix<T, K, C>);\0Atemplate <typename T, int R, int C> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_transpose) matrix<T, C, R> transpose(matrix<T, R, C>);\0A\0A// A scalar beside a vector is splatted.\0A#define MIXED(name, S) \\\0A  template <typename T, int N> vector<T, N> name(vector<T, N> a, S b) { return name(a, (vector<T, N>)b); } \\\0A  template <typename T, int N> vector<T, N> name(S a, vector<T, N> b) { return name((vector<T, N>)a, b); }\0AMIXED(min, T) MIXED(max, T) MIXED(pow, T) MIXED(step, T)\0Atemplate <typename T, int N> vector<T, N> clamp(vector<T, N> v, T low, T high) { return clamp(v, (vector<T, N>)low, (vector<T, N>)high); }\0Atemplate <typename T, int N> vector<T, N> clamp(vector<T, N> v, vector<T, N> low, T high) { return clamp(v, low, (vector<T, N>)high); }\0Atemplate <typename T, int N> vector<T, N> clamp(vector<T, N> v, T low, vector<T, N> high) { return clamp(v, (vector<T, N>)low, high); }\0Atemplate <typename T, int N> vector<T, N> lerp(vector<T, N> a, vector<T, N> b, T t) { return lerp(a, b, (vector<T, N>)t); }\0A#undef MIXED\0A\0A} // namespace hlsl\0A"}
!84 = !{}
!85 = !{!"step.comp.hlsl"}
!86 = !{!87, !88, i64 0}
!87 = !{!"__libc_errno", !88, i64 0}
!88 = !{!"int", !89, i64 0}
!89 = !{!"omnipotent char", !90, i64 0}
!90 = !{!"Simple C++ TBAA"}
!91 = !DILocation(line: 0, scope: !92)
!92 = distinct !DISubprogram(linkageName: "_GLOBAL__sub_I_step.comp.hlsl", scope: !3, file: !3, type: !93, flags: DIFlagArtificial | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!93 = !DISubroutineType(types: !84)
!94 = !DILocalVariable(name: "registerNo", arg: 1, scope: !95, file: !3, type: !42)
!95 = distinct !DISubprogram(name: "__createFromBindingWithImplicitCounter", linkageName: "_ZN4hlsl18RWStructuredBufferI8ParticleE38__createFromBindingWithImplicitCounterEjjijPKcj", scope: !22, file: !3, line: 32, type: !40, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, declaration: !39, retainedNodes: !96)
!96 = !{!94, !97, !98, !99, !100, !101, !102}
!97 = !DILocalVariable(name: "spaceNo", arg: 2, scope: !95, file: !3, type: !42)
!98 = !DILocalVariable(name: "range", arg: 3, scope: !95, file: !3, type: !43)
!99 = !DILocalVariable(name: "index", arg: 4, scope: !95, file: !3, type: !42)
!100 = !DILocalVariable(name: "name", arg: 5, scope: !95, file: !3, type: !44)
!101 = !DILocalVariable(name: "counterOrderId", arg: 6, scope: !95, file: !3, type: !42)
!102 = !DILocalVariable(name: "tmp", scope: !95, file: !3, type: !22)
!103 = !DILocation(line: 0, scope: !95, inlinedAt: !104)
!104 = distinct !DILocation(line: 0, scope: !105, inlinedAt: !108)
!105 = distinct !DISubprogram(name: "__cxx_global_var_init", scope: !3, file: !3, type: !106, flags: DIFlagArtificial | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!106 = !DISubroutineType(types: !107)
!107 = !{null}
!108 = distinct !DILocation(line: 0, scope: !92)
!109 = !DILocalVariable(name: "this", arg: 1, scope: !110, type: !38, flags: DIFlagArtificial | DIFlagObjectPointer)
!110 = distinct !DISubprogram(name: "RWStructuredBuffer", linkageName: "_ZN4hlsl18RWStructuredBufferI8ParticleEC2ERKS2_", scope: !22, file: !3, line: 32, type: !31, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, declaration: !30, retainedNodes: !111)
!111 = !{!109, !112}
!112 = !DILocalVariable(name: "other", arg: 2, scope: !110, file: !3, type: !33)
!113 = !DILocation(line: 0, scope: !110, inlinedAt: !114)
!114 = distinct !DILocation(line: 0, scope: !95, inlinedAt: !104)
!115 = !DILocalVariable(name: "id", arg: 1, scope: !116, file: !3, line: 23, type: !119)
!116 = distinct !DISubprogram(name: "main", linkageName: "_Z4mainDv3_j", scope: !3, file: !3, line: 23, type: !117, scopeLine: 23, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !122)
!117 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !118)
!118 = !{null, !119}
!119 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint3", scope: !13, file: !12, line: 25, baseType: !120)
!120 = !DIDerivedType(tag: DW_TAG_typedef, name: "vector<unsigned int, 3>", scope: !13, file: !3, baseType: !121)
!121 = !DICompositeType(tag: DW_TAG_array_type, baseType: !77, size: 96, flags: DIFlagVector, elements: !17)
!122 = !{!115, !123}
!123 = !DILocalVariable(name: "particle", scope: !116, file: !3, line: 26, type: !8)
!124 = !DILocation(line: 0, scope: !116)
!125 = !DILocation(line: 24, column: 22, scope: !126)
!126 = distinct !DILexicalBlock(scope: !116, file: !3, line: 24, column: 9)
!127 = !{!128, !88, i64 4}
!128 = !{!"_ZTS4Step", !129, i64 0, !88, i64 4}
!129 = !{!"float", !89, i64 0}
!130 = !DILocation(line: 24, column: 14, scope: !126)
!131 = !DILocalVariable(name: "this", arg: 1, scope: !132, type: !33, flags: DIFlagArtificial | DIFlagObjectPointer)
!132 = distinct !DISubprogram(name: "operator[]", linkageName: "_ZNK4hlsl18RWStructuredBufferI8ParticleEixEj", scope: !22, file: !3, line: 32, type: !49, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, declaration: !48, retainedNodes: !133)
!133 = !{!131, !134}
!134 = !DILocalVariable(name: "Index", arg: 2, scope: !132, file: !3, type: !42)
!135 = !DILocation(line: 0, scope: !132, inlinedAt: !136)
!136 = distinct !DILocation(line: 26, column: 25, scope: !116)
!137 = !DILocation(line: 26, column: 25, scope: !116)
!138 = !{!89, !89, i64 0}
!139 = !{!129, !129, i64 0}
!140 = !DILocation(line: 27, column: 27, scope: !116)
!141 = !DILocation(line: 27, column: 35, scope: !116)
!142 = !DILocation(line: 27, column: 79, scope: !116)
!143 = !{!128, !129, i64 0}
!144 = !DILocation(line: 27, column: 74, scope: !116)
!145 = !DILocation(line: 27, column: 23, scope: !116)
!146 = !DILocation(line: 28, column: 23, scope: !116)
!147 = !DILocation(line: 29, column: 31, scope: !116)
!148 = !DILocation(line: 29, column: 52, scope: !116)
!149 = !DILocation(line: 29, column: 27, scope: !116)
!150 = !DILocation(line: 29, column: 25, scope: !116)
!151 = !DILocation(line: 30, column: 18, scope: !116)
!152 = !DILocation(line: 0, scope: !132, inlinedAt: !153)
!153 = distinct !DILocation(line: 31, column: 5, scope: !116)
!154 = !DILocation(line: 31, column: 23, scope: !116)
!155 = !DILocation(line: 32, column: 1, scope: !116)
