; ModuleID = 'window/shaders/aurora.frag.hlsl'
source_filename = "window/shaders/aurora.frag.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

%struct.Frame = type { float, float }
%__cblayout_Palette = type <{ <4 x float>, <4 x float>, <4 x float> }>

@frame = external hidden local_unnamed_addr addrspace(13) externally_initialized global %struct.Frame, align 1
@Palette.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Palette, 2, 0) poison
@lower_glow = external hidden local_unnamed_addr addrspace(12) global <4 x float>, align 4
@upper_glow = external hidden local_unnamed_addr addrspace(12) global <4 x float>, align 4
@night = external hidden local_unnamed_addr addrspace(12) global <4 x float>, align 4
@Palette.str = private unnamed_addr constant [8 x i8] c"Palette\00", align 1
@UV0 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant <2 x float>, !spirv.Decorations !0
@SV_Target0 = external hidden thread_local local_unnamed_addr addrspace(8) global <4 x float>, !spirv.Decorations !0
@llvm.compiler.used = appending addrspace(10) global [1 x ptr] [ptr @Palette.cb], section "llvm.metadata"

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", %__cblayout_Palette, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Palettes_2_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem: none)
define void @main() local_unnamed_addr #1 {
  %1 = tail call target("spirv.VulkanBuffer", %__cblayout_Palette, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Palettes_2_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @Palette.str)
  store target("spirv.VulkanBuffer", %__cblayout_Palette, 2, 0) %1, ptr @Palette.cb, align 8
  %2 = load <2 x float>, ptr addrspace(7) @UV0, align 4
  %3 = extractelement <2 x float> %2, i64 0
  %4 = fadd reassoc nnan ninf nsz arcp afn float %3, -5.000000e-01
  %5 = load float, ptr addrspace(13) getelementptr inbounds nuw (i8, ptr addrspace(13) @frame, i64 4), align 1, !tbaa !9
  %6 = fmul reassoc nnan ninf nsz arcp afn float %4, %5
  %7 = insertelement <2 x float> poison, float %6, i64 0
  %8 = extractelement <2 x float> %2, i64 1
  %9 = fsub reassoc nnan ninf nsz arcp afn float f0x3F333333, %8
  %10 = insertelement <2 x float> %7, float %9, i64 1
  %11 = fcmp reassoc nnan ninf nsz arcp afn olt float %9, 0.000000e+00
  %12 = load float, ptr addrspace(13) @frame, align 1, !tbaa !12
  br i1 %11, label %13, label %99

13:                                               ; preds = %0
  %14 = fadd reassoc nnan ninf nsz arcp afn float %8, -6.400000e-01
  %15 = fdiv reassoc nnan ninf nsz arcp afn float 9.000000e+00, %14
  %16 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %12, float 1.500000e+00, float %15)
  %17 = fmul reassoc nnan ninf nsz arcp afn float %6, 5.000000e+00
  %18 = tail call reassoc nnan ninf nsz arcp afn float @llvm.floor.f32(float nofpclass(nan inf) %17)
  %19 = fsub reassoc nnan ninf nsz arcp afn float %17, %18
  %20 = insertelement <2 x float> <float poison, float 5.000000e+01>, float %18, i64 0
  %21 = fptosi <2 x float> %20 to <2 x i32>
  %22 = extractelement <2 x i32> %21, i64 0
  %23 = mul i32 %22, -1640531535
  %24 = extractelement <2 x i32> %21, i64 1
  %25 = mul i32 %24, -2048144777
  %26 = xor i32 %23, %25
  %27 = lshr i32 %26, 15
  %28 = xor i32 %27, %26
  %29 = mul i32 %28, -1028477379
  %30 = lshr i32 %29, 21
  %31 = lshr i32 %29, 8
  %32 = xor i32 %30, %31
  %33 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %32 to float
  %34 = fmul reassoc nnan ninf nsz arcp afn float %33, f0x33800000
  %35 = fadd reassoc nnan ninf nsz arcp afn float %18, 1.000000e+00
  %36 = insertelement <2 x float> <float poison, float 5.000000e+01>, float %35, i64 0
  %37 = fptosi <2 x float> %36 to <2 x i32>
  %38 = extractelement <2 x i32> %37, i64 0
  %39 = mul i32 %38, -1640531535
  %40 = extractelement <2 x i32> %37, i64 1
  %41 = mul i32 %40, -2048144777
  %42 = xor i32 %39, %41
  %43 = lshr i32 %42, 15
  %44 = xor i32 %43, %42
  %45 = mul i32 %44, -1028477379
  %46 = lshr i32 %45, 21
  %47 = lshr i32 %45, 8
  %48 = xor i32 %46, %47
  %49 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %48 to float
  %50 = fmul reassoc nnan ninf nsz arcp afn float %49, f0x33800000
  %51 = fmul reassoc nnan ninf nsz arcp afn float %19, %19
  %52 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %19, float -2.000000e+00, float 3.000000e+00)
  %53 = fmul reassoc nnan ninf nsz arcp afn float %51, %52
  %54 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) float @llvm.spv.lerp.f32(float %34, float %50, float %53)
  %55 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %54, float 2.000000e+00, float %16)
  %56 = tail call reassoc nnan ninf nsz arcp afn float @llvm.floor.f32(float nofpclass(nan inf) %55)
  %57 = fsub reassoc nnan ninf nsz arcp afn float %55, %56
  %58 = insertelement <2 x float> <float poison, float 4.000000e+01>, float %56, i64 0
  %59 = fptosi <2 x float> %58 to <2 x i32>
  %60 = extractelement <2 x i32> %59, i64 0
  %61 = mul i32 %60, -1640531535
  %62 = extractelement <2 x i32> %59, i64 1
  %63 = mul i32 %62, -2048144777
  %64 = xor i32 %61, %63
  %65 = lshr i32 %64, 15
  %66 = xor i32 %65, %64
  %67 = mul i32 %66, -1028477379
  %68 = lshr i32 %67, 21
  %69 = lshr i32 %67, 8
  %70 = xor i32 %68, %69
  %71 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %70 to float
  %72 = fmul reassoc nnan ninf nsz arcp afn float %71, f0x33800000
  %73 = fadd reassoc nnan ninf nsz arcp afn float %56, 1.000000e+00
  %74 = insertelement <2 x float> <float poison, float 4.000000e+01>, float %73, i64 0
  %75 = fptosi <2 x float> %74 to <2 x i32>
  %76 = extractelement <2 x i32> %75, i64 0
  %77 = mul i32 %76, -1640531535
  %78 = extractelement <2 x i32> %75, i64 1
  %79 = mul i32 %78, -2048144777
  %80 = xor i32 %77, %79
  %81 = lshr i32 %80, 15
  %82 = xor i32 %81, %80
  %83 = mul i32 %82, -1028477379
  %84 = lshr i32 %83, 21
  %85 = lshr i32 %83, 8
  %86 = xor i32 %84, %85
  %87 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %86 to float
  %88 = fmul reassoc nnan ninf nsz arcp afn float %87, f0x33800000
  %89 = fmul reassoc nnan ninf nsz arcp afn float %57, %57
  %90 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %57, float -2.000000e+00, float 3.000000e+00)
  %91 = fmul reassoc nnan ninf nsz arcp afn float %89, %90
  %92 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) float @llvm.spv.lerp.f32(float %72, float %88, float %91)
  %93 = fadd reassoc nnan ninf nsz arcp afn float %92, -5.000000e-01
  %94 = fmul reassoc nnan ninf nsz arcp afn float %9, 9.000000e-02
  %95 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %94, float %93, float %6)
  %96 = insertelement <2 x float> poison, float %95, i64 0
  %97 = fmul reassoc nnan ninf nsz arcp afn float %9, -1.700000e+00
  %98 = insertelement <2 x float> %96, float %97, i64 1
  br label %99

99:                                               ; preds = %0, %13
  %100 = phi float [ -6.000000e-01, %13 ], [ -1.500000e+00, %0 ]
  %101 = phi nsz <2 x float> [ %98, %13 ], [ %10, %0 ]
  %102 = load <3 x float>, ptr addrspace(12) @night, align 4
  %103 = extractelement <2 x float> %101, i64 1
  %104 = extractelement <2 x float> %101, i64 0
  %105 = fmul reassoc nnan ninf nsz arcp afn float %12, 2.100000e-01
  %106 = fmul reassoc nnan ninf nsz arcp afn float %12, -1.300000e-01
  %107 = fmul reassoc nnan ninf nsz arcp afn float %12, 6.000000e-01
  %108 = fmul reassoc nnan ninf nsz arcp afn float %12, 5.000000e-01
  %109 = fmul reassoc nnan ninf nsz arcp afn float %12, f0xBF666666
  %110 = fmul reassoc nnan ninf nsz arcp afn float %12, 1.000000e-01
  %111 = load <3 x float>, ptr addrspace(12) @lower_glow, align 4
  %112 = load <3 x float>, ptr addrspace(12) @upper_glow, align 4
  br label %113

113:                                              ; preds = %99, %303
  %114 = phi <3 x float> [ zeroinitializer, %99 ], [ %323, %303 ]
  %115 = phi i32 [ 0, %99 ], [ %324, %303 ]
  %116 = uitofp nneg i32 %115 to float
  %117 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %116, float 3.000000e-01, float 1.000000e+00)
  %118 = fmul reassoc nnan ninf nsz arcp afn float %116, 7.000000e+00
  %119 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %104, float %117, float %118)
  %120 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %116, float -6.500000e-02, float 3.700000e-01)
  %121 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %119, float 2.100000e+00, float %105)
  %122 = tail call reassoc nnan ninf nsz arcp afn float @llvm.sin.f32(float %121)
  %123 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %122, float 9.000000e-02, float %120)
  %124 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %119, float 2.600000e+00, float %106)
  %125 = tail call reassoc nnan ninf nsz arcp afn float @llvm.floor.f32(float nofpclass(nan inf) %124)
  %126 = fsub reassoc nnan ninf nsz arcp afn float %124, %125
  %127 = insertelement <2 x float> poison, float %125, i64 0
  %128 = insertelement <2 x float> %127, float %116, i64 1
  %129 = fptosi <2 x float> %128 to <2 x i32>
  %130 = extractelement <2 x i32> %129, i64 0
  %131 = mul i32 %130, -1640531535
  %132 = extractelement <2 x i32> %129, i64 1
  %133 = mul i32 %132, -2048144777
  %134 = xor i32 %131, %133
  %135 = lshr i32 %134, 15
  %136 = xor i32 %135, %134
  %137 = mul i32 %136, -1028477379
  %138 = lshr i32 %137, 21
  %139 = lshr i32 %137, 8
  %140 = xor i32 %138, %139
  %141 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %140 to float
  %142 = fmul reassoc nnan ninf nsz arcp afn float %141, f0x33800000
  %143 = fadd reassoc nnan ninf nsz arcp afn float %125, 1.000000e+00
  %144 = insertelement <2 x float> poison, float %143, i64 0
  %145 = insertelement <2 x float> %144, float %116, i64 1
  %146 = fptosi <2 x float> %145 to <2 x i32>
  %147 = extractelement <2 x i32> %146, i64 0
  %148 = mul i32 %147, -1640531535
  %149 = extractelement <2 x i32> %146, i64 1
  %150 = mul i32 %149, -2048144777
  %151 = xor i32 %148, %150
  %152 = lshr i32 %151, 15
  %153 = xor i32 %152, %151
  %154 = mul i32 %153, -1028477379
  %155 = lshr i32 %154, 21
  %156 = lshr i32 %154, 8
  %157 = xor i32 %155, %156
  %158 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %157 to float
  %159 = fmul reassoc nnan ninf nsz arcp afn float %158, f0x33800000
  %160 = fmul reassoc nnan ninf nsz arcp afn float %126, %126
  %161 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %126, float -2.000000e+00, float 3.000000e+00)
  %162 = fmul reassoc nnan ninf nsz arcp afn float %160, %161
  %163 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) float @llvm.spv.lerp.f32(float %142, float %159, float %162)
  %164 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %163, float 1.100000e-01, float %123)
  %165 = fsub reassoc nnan ninf nsz arcp afn float %103, %164
  %166 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %165, float 1.000000e-01, float 1.000000e+00)
  %167 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %119, float 9.000000e+00, float %107)
  %168 = tail call reassoc nnan ninf nsz arcp afn float @llvm.sin.f32(float %167)
  %169 = fmul reassoc nnan ninf nsz arcp afn float %168, 5.000000e-02
  %170 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %119, float %166, float %169)
  %171 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %170, float 2.100000e+01, float %108)
  %172 = fadd reassoc nnan ninf nsz arcp afn float %116, 9.000000e+00
  %173 = tail call reassoc nnan ninf nsz arcp afn float @llvm.floor.f32(float nofpclass(nan inf) %171)
  %174 = fsub reassoc nnan ninf nsz arcp afn float %171, %173
  %175 = insertelement <2 x float> poison, float %173, i64 0
  %176 = insertelement <2 x float> %175, float %172, i64 1
  %177 = fptosi <2 x float> %176 to <2 x i32>
  %178 = extractelement <2 x i32> %177, i64 0
  %179 = mul i32 %178, -1640531535
  %180 = extractelement <2 x i32> %177, i64 1
  %181 = mul i32 %180, -2048144777
  %182 = xor i32 %179, %181
  %183 = lshr i32 %182, 15
  %184 = xor i32 %183, %182
  %185 = mul i32 %184, -1028477379
  %186 = lshr i32 %185, 21
  %187 = lshr i32 %185, 8
  %188 = xor i32 %186, %187
  %189 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %188 to float
  %190 = fmul reassoc nnan ninf nsz arcp afn float %189, f0x33800000
  %191 = fadd reassoc nnan ninf nsz arcp afn float %173, 1.000000e+00
  %192 = insertelement <2 x float> poison, float %191, i64 0
  %193 = insertelement <2 x float> %192, float %172, i64 1
  %194 = fptosi <2 x float> %193 to <2 x i32>
  %195 = extractelement <2 x i32> %194, i64 0
  %196 = mul i32 %195, -1640531535
  %197 = extractelement <2 x i32> %194, i64 1
  %198 = mul i32 %197, -2048144777
  %199 = xor i32 %196, %198
  %200 = lshr i32 %199, 15
  %201 = xor i32 %200, %199
  %202 = mul i32 %201, -1028477379
  %203 = lshr i32 %202, 21
  %204 = lshr i32 %202, 8
  %205 = xor i32 %203, %204
  %206 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %205 to float
  %207 = fmul reassoc nnan ninf nsz arcp afn float %206, f0x33800000
  %208 = fmul reassoc nnan ninf nsz arcp afn float %174, %174
  %209 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %174, float -2.000000e+00, float 3.000000e+00)
  %210 = fmul reassoc nnan ninf nsz arcp afn float %208, %209
  %211 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) float @llvm.spv.lerp.f32(float %190, float %207, float %210)
  %212 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %170, float 6.700000e+01, float %109)
  %213 = fadd reassoc nnan ninf nsz arcp afn float %116, 1.900000e+01
  %214 = tail call reassoc nnan ninf nsz arcp afn float @llvm.floor.f32(float nofpclass(nan inf) %212)
  %215 = fsub reassoc nnan ninf nsz arcp afn float %212, %214
  %216 = insertelement <2 x float> poison, float %214, i64 0
  %217 = insertelement <2 x float> %216, float %213, i64 1
  %218 = fptosi <2 x float> %217 to <2 x i32>
  %219 = extractelement <2 x i32> %218, i64 0
  %220 = mul i32 %219, -1640531535
  %221 = extractelement <2 x i32> %218, i64 1
  %222 = mul i32 %221, -2048144777
  %223 = xor i32 %220, %222
  %224 = lshr i32 %223, 15
  %225 = xor i32 %224, %223
  %226 = mul i32 %225, -1028477379
  %227 = lshr i32 %226, 21
  %228 = lshr i32 %226, 8
  %229 = xor i32 %227, %228
  %230 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %229 to float
  %231 = fmul reassoc nnan ninf nsz arcp afn float %230, f0x33800000
  %232 = fadd reassoc nnan ninf nsz arcp afn float %214, 1.000000e+00
  %233 = insertelement <2 x float> poison, float %232, i64 0
  %234 = insertelement <2 x float> %233, float %213, i64 1
  %235 = fptosi <2 x float> %234 to <2 x i32>
  %236 = extractelement <2 x i32> %235, i64 0
  %237 = mul i32 %236, -1640531535
  %238 = extractelement <2 x i32> %235, i64 1
  %239 = mul i32 %238, -2048144777
  %240 = xor i32 %237, %239
  %241 = lshr i32 %240, 15
  %242 = xor i32 %241, %240
  %243 = mul i32 %242, -1028477379
  %244 = lshr i32 %243, 21
  %245 = lshr i32 %243, 8
  %246 = xor i32 %244, %245
  %247 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %246 to float
  %248 = fmul reassoc nnan ninf nsz arcp afn float %247, f0x33800000
  %249 = fmul reassoc nnan ninf nsz arcp afn float %215, %215
  %250 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %215, float -2.000000e+00, float 3.000000e+00)
  %251 = fmul reassoc nnan ninf nsz arcp afn float %249, %250
  %252 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) float @llvm.spv.lerp.f32(float %231, float %248, float %251)
  %253 = fmul reassoc nnan ninf nsz arcp afn float %252, 4.000000e-01
  %254 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %211, float 6.000000e-01, float %253)
  %255 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %119, float 1.700000e+00, float %110)
  %256 = fadd reassoc nnan ninf nsz arcp afn float %116, 2.900000e+01
  %257 = tail call reassoc nnan ninf nsz arcp afn float @llvm.floor.f32(float nofpclass(nan inf) %255)
  %258 = fsub reassoc nnan ninf nsz arcp afn float %255, %257
  %259 = insertelement <2 x float> poison, float %257, i64 0
  %260 = insertelement <2 x float> %259, float %256, i64 1
  %261 = fptosi <2 x float> %260 to <2 x i32>
  %262 = extractelement <2 x i32> %261, i64 0
  %263 = mul i32 %262, -1640531535
  %264 = extractelement <2 x i32> %261, i64 1
  %265 = mul i32 %264, -2048144777
  %266 = xor i32 %263, %265
  %267 = lshr i32 %266, 15
  %268 = xor i32 %267, %266
  %269 = mul i32 %268, -1028477379
  %270 = lshr i32 %269, 21
  %271 = lshr i32 %269, 8
  %272 = xor i32 %270, %271
  %273 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %272 to float
  %274 = fmul reassoc nnan ninf nsz arcp afn float %273, f0x33800000
  %275 = fadd reassoc nnan ninf nsz arcp afn float %257, 1.000000e+00
  %276 = insertelement <2 x float> poison, float %275, i64 0
  %277 = insertelement <2 x float> %276, float %256, i64 1
  %278 = fptosi <2 x float> %277 to <2 x i32>
  %279 = extractelement <2 x i32> %278, i64 0
  %280 = mul i32 %279, -1640531535
  %281 = extractelement <2 x i32> %278, i64 1
  %282 = mul i32 %281, -2048144777
  %283 = xor i32 %280, %282
  %284 = lshr i32 %283, 15
  %285 = xor i32 %284, %283
  %286 = mul i32 %285, -1028477379
  %287 = lshr i32 %286, 21
  %288 = lshr i32 %286, 8
  %289 = xor i32 %287, %288
  %290 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %289 to float
  %291 = fmul reassoc nnan ninf nsz arcp afn float %290, f0x33800000
  %292 = fmul reassoc nnan ninf nsz arcp afn float %258, %258
  %293 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %258, float -2.000000e+00, float 3.000000e+00)
  %294 = fmul reassoc nnan ninf nsz arcp afn float %292, %293
  %295 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) float @llvm.spv.lerp.f32(float %274, float %291, float %294)
  %296 = fcmp reassoc nnan ninf nsz arcp afn olt float %165, 0.000000e+00
  br i1 %296, label %297, label %299

297:                                              ; preds = %113
  %298 = fmul reassoc nnan ninf nsz arcp afn float %165, 5.500000e+01
  br label %303

299:                                              ; preds = %113
  %300 = fneg reassoc nnan ninf nsz arcp afn float %165
  %301 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %254, float -9.000000e+00, float 1.500000e+01)
  %302 = fmul reassoc nnan ninf nsz arcp afn float %301, %300
  br label %303

303:                                              ; preds = %299, %297
  %304 = phi float [ %302, %299 ], [ %298, %297 ]
  %305 = tail call reassoc nnan ninf nsz arcp afn float @llvm.exp.f32(float %304)
  %306 = fmul reassoc nnan ninf nsz arcp afn float %165, 4.000000e+00
  %307 = tail call reassoc nnan ninf nsz arcp afn float @llvm.spv.saturate.f32(float %306)
  %308 = insertelement <3 x float> poison, float %307, i64 0
  %309 = shufflevector <3 x float> %308, <3 x float> poison, <3 x i32> zeroinitializer
  %310 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <3 x float> @llvm.spv.lerp.v3f32(<3 x float> nofpclass(nan inf) %111, <3 x float> nofpclass(nan inf) %112, <3 x float> %309)
  %311 = fadd reassoc nnan ninf nsz arcp afn float %254, 3.500000e-01
  %312 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fabs.f32(float %165)
  %313 = fmul reassoc nnan ninf nsz arcp afn float %312, -7.000000e+00
  %314 = tail call reassoc nnan ninf nsz arcp afn float @llvm.exp.f32(float %313)
  %315 = fmul reassoc nnan ninf nsz arcp afn float %314, 4.000000e-02
  %316 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %305, float %311, float %315)
  %317 = insertelement <3 x float> poison, float %295, i64 0
  %318 = shufflevector <3 x float> %317, <3 x float> poison, <3 x i32> zeroinitializer
  %319 = fmul reassoc nnan ninf nsz arcp afn float %316, %295
  %320 = insertelement <3 x float> poison, float %319, i64 0
  %321 = shufflevector <3 x float> %320, <3 x float> poison, <3 x i32> zeroinitializer
  %322 = fmul reassoc nnan ninf nsz arcp afn <3 x float> %321, %310
  %323 = tail call reassoc nnan ninf nsz arcp afn <3 x float> @llvm.fmuladd.v3f32(<3 x float> %322, <3 x float> %318, <3 x float> %114)
  %324 = add nuw nsw i32 %115, 1
  %325 = icmp eq i32 %324, 4
  br i1 %325, label %326, label %113, !llvm.loop !13

326:                                              ; preds = %303
  %327 = load <3 x float>, ptr addrspace(12) @lower_glow, align 4
  %328 = fmul reassoc nnan ninf nsz arcp afn float %104, 1.300000e+00
  br label %329

329:                                              ; preds = %326, %329
  %330 = phi i32 [ 0, %326 ], [ %379, %329 ]
  %331 = phi float [ 1.000000e+00, %326 ], [ %378, %329 ]
  %332 = phi float [ 0.000000e+00, %326 ], [ %377, %329 ]
  %333 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float nofpclass(nan inf) %328, float %331, float 3.200000e+00)
  %334 = fmul reassoc nnan ninf nsz arcp afn float %331, %328
  %335 = tail call reassoc nnan ninf nsz arcp afn float @llvm.floor.f32(float nofpclass(nan inf) %334)
  %336 = fsub reassoc nnan ninf nsz arcp afn float %334, %335
  %337 = insertelement <2 x float> <float poison, float 3.200000e+00>, float %335, i64 0
  %338 = fptosi <2 x float> %337 to <2 x i32>
  %339 = extractelement <2 x i32> %338, i64 0
  %340 = mul i32 %339, -1640531535
  %341 = extractelement <2 x i32> %338, i64 1
  %342 = mul i32 %341, -2048144777
  %343 = xor i32 %340, %342
  %344 = lshr i32 %343, 15
  %345 = xor i32 %344, %343
  %346 = mul i32 %345, -1028477379
  %347 = lshr i32 %346, 21
  %348 = lshr i32 %346, 8
  %349 = xor i32 %347, %348
  %350 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %349 to float
  %351 = fmul reassoc nnan ninf nsz arcp afn float %350, f0x33800000
  %352 = fadd reassoc nnan ninf nsz arcp afn float %335, 1.000000e+00
  %353 = insertelement <2 x float> <float poison, float 3.200000e+00>, float %352, i64 0
  %354 = fptosi <2 x float> %353 to <2 x i32>
  %355 = extractelement <2 x i32> %354, i64 0
  %356 = mul i32 %355, -1640531535
  %357 = extractelement <2 x i32> %354, i64 1
  %358 = mul i32 %357, -2048144777
  %359 = xor i32 %356, %358
  %360 = lshr i32 %359, 15
  %361 = xor i32 %360, %359
  %362 = mul i32 %361, -1028477379
  %363 = lshr i32 %362, 21
  %364 = lshr i32 %362, 8
  %365 = xor i32 %363, %364
  %366 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %365 to float
  %367 = fmul reassoc nnan ninf nsz arcp afn float %366, f0x33800000
  %368 = fmul reassoc nnan ninf nsz arcp afn float %336, %336
  %369 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %336, float -2.000000e+00, float 3.000000e+00)
  %370 = fmul reassoc nnan ninf nsz arcp afn float %368, %369
  %371 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) float @llvm.spv.lerp.f32(float %351, float %367, float %370)
  %372 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %371, float 6.000000e-01, float %333)
  %373 = tail call reassoc nnan ninf nsz arcp afn float @llvm.spv.frac.f32(float %372)
  %374 = fadd reassoc nnan ninf nsz arcp afn float %373, -5.000000e-01
  %375 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fabs.f32(float %374)
  %376 = fdiv reassoc nnan ninf nsz arcp afn float %375, %331
  %377 = fadd reassoc nnan ninf nsz arcp afn float %376, %332
  %378 = fmul reassoc nnan ninf nsz arcp afn float %331, 2.300000e+00
  %379 = add nuw nsw i32 %330, 1
  %380 = icmp eq i32 %379, 5
  br i1 %380, label %381, label %329, !llvm.loop !16

381:                                              ; preds = %329
  %382 = fmul reassoc nnan ninf nsz arcp afn float %104, 1.900000e+00
  br label %383

383:                                              ; preds = %381, %383
  %384 = phi i32 [ 0, %381 ], [ %433, %383 ]
  %385 = phi float [ 1.000000e+00, %381 ], [ %432, %383 ]
  %386 = phi float [ 0.000000e+00, %381 ], [ %431, %383 ]
  %387 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float nofpclass(nan inf) %382, float %385, float f0x40F66666)
  %388 = fmul reassoc nnan ninf nsz arcp afn float %385, %382
  %389 = tail call reassoc nnan ninf nsz arcp afn float @llvm.floor.f32(float nofpclass(nan inf) %388)
  %390 = fsub reassoc nnan ninf nsz arcp afn float %388, %389
  %391 = insertelement <2 x float> <float poison, float f0x40F66666>, float %389, i64 0
  %392 = fptosi <2 x float> %391 to <2 x i32>
  %393 = extractelement <2 x i32> %392, i64 0
  %394 = mul i32 %393, -1640531535
  %395 = extractelement <2 x i32> %392, i64 1
  %396 = mul i32 %395, -2048144777
  %397 = xor i32 %394, %396
  %398 = lshr i32 %397, 15
  %399 = xor i32 %398, %397
  %400 = mul i32 %399, -1028477379
  %401 = lshr i32 %400, 21
  %402 = lshr i32 %400, 8
  %403 = xor i32 %401, %402
  %404 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %403 to float
  %405 = fmul reassoc nnan ninf nsz arcp afn float %404, f0x33800000
  %406 = fadd reassoc nnan ninf nsz arcp afn float %389, 1.000000e+00
  %407 = insertelement <2 x float> <float poison, float f0x40F66666>, float %406, i64 0
  %408 = fptosi <2 x float> %407 to <2 x i32>
  %409 = extractelement <2 x i32> %408, i64 0
  %410 = mul i32 %409, -1640531535
  %411 = extractelement <2 x i32> %408, i64 1
  %412 = mul i32 %411, -2048144777
  %413 = xor i32 %410, %412
  %414 = lshr i32 %413, 15
  %415 = xor i32 %414, %413
  %416 = mul i32 %415, -1028477379
  %417 = lshr i32 %416, 21
  %418 = lshr i32 %416, 8
  %419 = xor i32 %417, %418
  %420 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %419 to float
  %421 = fmul reassoc nnan ninf nsz arcp afn float %420, f0x33800000
  %422 = fmul reassoc nnan ninf nsz arcp afn float %390, %390
  %423 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %390, float -2.000000e+00, float 3.000000e+00)
  %424 = fmul reassoc nnan ninf nsz arcp afn float %422, %423
  %425 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) float @llvm.spv.lerp.f32(float %405, float %421, float %424)
  %426 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %425, float 6.000000e-01, float %387)
  %427 = tail call reassoc nnan ninf nsz arcp afn float @llvm.spv.frac.f32(float %426)
  %428 = fadd reassoc nnan ninf nsz arcp afn float %427, -5.000000e-01
  %429 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fabs.f32(float %428)
  %430 = fdiv reassoc nnan ninf nsz arcp afn float %429, %385
  %431 = fadd reassoc nnan ninf nsz arcp afn float %430, %386
  %432 = fmul reassoc nnan ninf nsz arcp afn float %385, 2.300000e+00
  %433 = add nuw nsw i32 %384, 1
  %434 = icmp eq i32 %433, 5
  br i1 %434, label %435, label %383, !llvm.loop !16

435:                                              ; preds = %383
  %436 = fmul reassoc nnan ninf nsz arcp afn <3 x float> %102, splat (float 1.500000e-01)
  %437 = fmul reassoc nnan ninf nsz arcp afn float %103, -5.000000e+00
  %438 = tail call reassoc nnan ninf nsz arcp afn float @llvm.exp.f32(float %437)
  %439 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %438, float 2.500000e+00, float 3.000000e-01)
  %440 = insertelement <3 x float> poison, float %439, i64 0
  %441 = shufflevector <3 x float> %440, <3 x float> poison, <3 x i32> zeroinitializer
  %442 = tail call reassoc nnan ninf nsz arcp afn <3 x float> @llvm.fmuladd.v3f32(<3 x float> %102, <3 x float> %441, <3 x float> %323)
  %443 = fmul reassoc nnan ninf nsz arcp afn <2 x float> %101, splat (float 6.000000e+01)
  %444 = tail call reassoc nnan ninf nsz arcp afn <2 x float> @llvm.floor.v2f32(<2 x float> %443)
  %445 = fptosi <2 x float> %444 to <2 x i32>
  %446 = extractelement <2 x i32> %445, i64 0
  %447 = mul i32 %446, -1640531535
  %448 = extractelement <2 x i32> %445, i64 1
  %449 = mul i32 %448, -2048144777
  %450 = xor i32 %447, %449
  %451 = lshr i32 %450, 15
  %452 = xor i32 %451, %450
  %453 = mul i32 %452, -1028477379
  %454 = lshr i32 %453, 21
  %455 = lshr i32 %453, 8
  %456 = xor i32 %454, %455
  %457 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %456 to float
  %458 = fmul reassoc nnan ninf nsz arcp afn float %457, f0x33800000
  %459 = tail call reassoc nnan ninf nsz arcp afn float @llvm.powi.f32.i32(float %458, i32 22)
  %460 = fadd reassoc nnan ninf nsz arcp afn <2 x float> %444, splat (float 4.000000e+02)
  %461 = fptosi <2 x float> %460 to <2 x i32>
  %462 = extractelement <2 x i32> %461, i64 0
  %463 = mul i32 %462, -1640531535
  %464 = extractelement <2 x i32> %461, i64 1
  %465 = mul i32 %464, -2048144777
  %466 = xor i32 %463, %465
  %467 = lshr i32 %466, 15
  %468 = xor i32 %467, %466
  %469 = mul i32 %468, -1028477379
  %470 = lshr i32 %469, 21
  %471 = lshr i32 %469, 8
  %472 = xor i32 %470, %471
  %473 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %472 to float
  %474 = fmul reassoc nnan ninf nsz arcp afn float %473, f0x33800000
  %475 = insertelement <2 x float> poison, float %474, i64 0
  %476 = fadd reassoc nnan ninf nsz arcp afn <2 x float> %444, splat (float 8.000000e+02)
  %477 = fptosi <2 x float> %476 to <2 x i32>
  %478 = extractelement <2 x i32> %477, i64 0
  %479 = mul i32 %478, -1640531535
  %480 = extractelement <2 x i32> %477, i64 1
  %481 = mul i32 %480, -2048144777
  %482 = xor i32 %479, %481
  %483 = lshr i32 %482, 15
  %484 = xor i32 %483, %482
  %485 = mul i32 %484, -1028477379
  %486 = lshr i32 %485, 21
  %487 = lshr i32 %485, 8
  %488 = xor i32 %486, %487
  %489 = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %488 to float
  %490 = fmul reassoc nnan ninf nsz arcp afn float %489, f0x33800000
  %491 = insertelement <2 x float> %475, float %490, i64 1
  %492 = tail call reassoc nnan ninf nsz arcp afn <2 x float> @llvm.fmuladd.v2f32(<2 x float> %491, <2 x float> splat (float 6.000000e-01), <2 x float> splat (float 2.000000e-01))
  %493 = extractelement <2 x float> %492, i64 0
  %494 = fmul reassoc nnan ninf nsz arcp afn float %493, 4.000000e+01
  %495 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %12, float 3.000000e+00, float %494)
  %496 = tail call reassoc nnan ninf nsz arcp afn float @llvm.sin.f32(float %495)
  %497 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %496, float 2.000000e-01, float 8.000000e-01)
  %498 = fneg reassoc nnan ninf nsz arcp afn <2 x float> %444
  %499 = tail call reassoc nnan ninf nsz arcp afn <2 x float> @llvm.fmuladd.v2f32(<2 x float> nofpclass(nan inf) %101, <2 x float> splat (float 6.000000e+01), <2 x float> %498)
  %500 = fsub reassoc nnan ninf nsz arcp afn <2 x float> %499, %492
  %501 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) float @llvm.spv.length.v2f32(<2 x float> nofpclass(nan inf) %500)
  %502 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %501, float -6.000000e+00, float 1.000000e+00)
  %503 = tail call reassoc nnan ninf nsz arcp afn float @llvm.spv.saturate.f32(float %502)
  %504 = fmul reassoc nnan ninf nsz arcp afn float %459, 2.000000e+00
  %505 = fmul reassoc nnan ninf nsz arcp afn float %504, %497
  %506 = fmul reassoc nnan ninf nsz arcp afn float %505, %503
  %507 = insertelement <3 x float> poison, float %506, i64 0
  %508 = shufflevector <3 x float> %507, <3 x float> poison, <3 x i32> zeroinitializer
  %509 = fadd reassoc nnan ninf nsz arcp afn <3 x float> %508, %442
  %510 = tail call reassoc nnan ninf nsz arcp afn <3 x float> @llvm.fmuladd.v3f32(<3 x float> %327, <3 x float> splat (float 2.000000e-02), <3 x float> %102)
  %511 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %103, float 4.000000e+00, float 5.000000e-01)
  %512 = insertelement <3 x float> poison, float %511, i64 0
  %513 = shufflevector <3 x float> %512, <3 x float> poison, <3 x i32> zeroinitializer
  %514 = fmul reassoc nnan ninf nsz arcp afn <3 x float> %510, %513
  %515 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %377, float 3.000000e-01, float f0x3C23D70A)
  %516 = fsub reassoc nnan ninf nsz arcp afn float %515, %103
  %517 = fmul reassoc nnan ninf nsz arcp afn float %516, 5.000000e+02
  %518 = tail call reassoc nnan ninf nsz arcp afn float @llvm.spv.saturate.f32(float %517)
  %519 = insertelement <3 x float> poison, float %518, i64 0
  %520 = shufflevector <3 x float> %519, <3 x float> poison, <3 x i32> zeroinitializer
  %521 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <3 x float> @llvm.spv.lerp.v3f32(<3 x float> nofpclass(nan inf) %509, <3 x float> nofpclass(nan inf) %514, <3 x float> %520)
  %522 = insertelement <3 x float> poison, float %100, i64 0
  %523 = shufflevector <3 x float> %522, <3 x float> poison, <3 x i32> zeroinitializer
  %524 = tail call reassoc nnan ninf nsz arcp afn float @llvm.fmuladd.f32(float %431, float 1.500000e-01, float -1.500000e-02)
  %525 = fsub reassoc nnan ninf nsz arcp afn float %524, %103
  %526 = fmul reassoc nnan ninf nsz arcp afn float %525, 5.000000e+02
  %527 = tail call reassoc nnan ninf nsz arcp afn float @llvm.spv.saturate.f32(float %526)
  %528 = insertelement <3 x float> poison, float %527, i64 0
  %529 = shufflevector <3 x float> %528, <3 x float> poison, <3 x i32> zeroinitializer
  %530 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <3 x float> @llvm.spv.lerp.v3f32(<3 x float> nofpclass(nan inf) %521, <3 x float> nofpclass(nan inf) %436, <3 x float> %529)
  %531 = fmul reassoc nnan ninf nsz arcp afn <3 x float> %530, %523
  %532 = tail call reassoc nnan ninf nsz arcp afn <3 x float> @llvm.exp.v3f32(<3 x float> %531)
  %533 = fsub reassoc nnan ninf nsz arcp afn <3 x float> splat (float 1.000000e+00), %532
  %534 = shufflevector <3 x float> %533, <3 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  %535 = insertelement <4 x float> %534, float 1.000000e+00, i64 3
  store <4 x float> %535, ptr addrspace(8) @SV_Target0, align 4
  ret void
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <3 x float> @llvm.exp.v3f32(<3 x float>) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.floor.f32(float) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare float @llvm.spv.lerp.f32(float, float, float) #0

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.exp.f32(float) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <3 x float> @llvm.fmuladd.v3f32(<3 x float>, <3 x float>, <3 x float>) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare float @llvm.spv.saturate.f32(float) #0

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.sin.f32(float) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fabs.f32(float) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x float> @llvm.floor.v2f32(<2 x float>) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x float> @llvm.fmuladd.v2f32(<2 x float>, <2 x float>, <2 x float>) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare float @llvm.spv.length.v2f32(<2 x float>) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare <3 x float> @llvm.spv.lerp.v3f32(<3 x float>, <3 x float>, <3 x float>) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare float @llvm.spv.frac.f32(float) #0

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.powi.f32.i32(float, i32) #3

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { nofree noinline norecurse nosync nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem: none) "frame-pointer"="all" "hlsl.shader"="pixel" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!hlsl.cbs = !{!2}
!llvm.module.flags = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{!1}
!1 = !{i32 30, i32 0}
!2 = !{ptr @Palette.cb, ptr addrspace(12) @lower_glow, ptr addrspace(12) @upper_glow, ptr addrspace(12) @night}
!3 = !{i32 7, !"frame-pointer", i32 2}
!4 = !{!5, !6, i64 0}
!5 = !{!"__libc_errno", !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C++ TBAA"}
!9 = !{!10, !11, i64 4}
!10 = !{!"_ZTS5Frame", !11, i64 0, !11, i64 4}
!11 = !{!"float", !7, i64 0}
!12 = !{!10, !11, i64 0}
!13 = distinct !{!13, !14, !15}
!14 = !{!"llvm.loop.mustprogress"}
!15 = !{!"llvm.loop.unroll.disable"}
!16 = distinct !{!16, !14, !15}
