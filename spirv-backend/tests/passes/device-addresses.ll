; A pointer into device memory has no address of one word, so a comparison takes its true one.

target datalayout = "e-p:32:32"
target triple = "wasm32-unknown-unknown"

@"spirv.variable PushConstant of=shader::main" = global <2 x i32> undef

declare ptr @__spirv_ConvertUToPtr(<2 x i32>)

define void @"spirv.entry GLCompute LocalSize=64,1,1 path=shader::main"() {
  %address = load <2 x i32>, ptr @"spirv.variable PushConstant of=shader::main"
  %first = call ptr @__spirv_ConvertUToPtr(<2 x i32> %address)
  %second = call ptr @__spirv_ConvertUToPtr(<2 x i32> <i32 64, i32 7>)
  %same = icmp eq ptr %first, %second
  %word = zext i1 %same to i32
  store i32 %word, ptr %second
  ret void
}

; ---- before
; $0 = PushConstant <2 x i32>
; $1 = PhysicalStorageBuffer i32
; compute @main {
; b0:
;   %0: <2 x i32> = load $0, 0
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = CompositeExtract %0, #1
;   %3: i32 = BitwiseAnd %1, 4294967292
;   %4: <3 x i32> = CompositeConstruct %3, %2, 0
;   %5: i32 = texel $1, %4
;   %6: i32 = BitwiseAnd %1, 3
;   %7: i32 = offset 0, %6, 1
;   %8: i32 = texel $1, <64, 7, 0>
;   %9: i32 = address %5, %7
;   %10: i32 = address %8, 0
;   %11: i1 = IEqual %9, %10
;   %12: i32 = Select %11, 1, 0
;   store %8, 0, %12
;   return
; }
; ---- after
; $0 = PushConstant <2 x i32>
; $1 = PhysicalStorageBuffer i32
; compute @main {
; b0:
;   %0: <2 x i32> = load $0, 0
;   %1: i32 = CompositeExtract %0, #0
;   %2: i32 = CompositeExtract %0, #1
;   %3: i32 = BitwiseAnd %1, 4294967292
;   %4: <3 x i32> = CompositeConstruct %3, %2, 0
;   %5: i32 = texel $1, %4
;   %6: i32 = BitwiseAnd %1, 3
;   %7: i32 = offset 0, %6, 1
;   %8: i32 = texel $1, <64, 7, 0>
;   %9: i32 = address %5, %7
;   %10: i32 = address %8, 0
;   %11: i1 = IEqual %5, $1
;   %12: <3 x i32> = coordinate %5
;   %13: i32 = CompositeExtract %12, #0
;   %14: i32 = CompositeExtract %12, #1
;   %15: i32 = IAdd %13, %7
;   %16: i1 = ULessThan %15, %13
;   %17: i32 = Select %16, 1, 0
;   %18: i32 = ShiftRightArithmetic %7, 31
;   %19: i32 = IAdd %18, %17
;   %20: i32 = IAdd %14, %19
;   %21: i32 = Select %11, %15, %9
;   %22: i32 = Select %11, %20, 0
;   %23: i32 = Select %11, 1, 0
;   %24: i1 = IEqual %8, $1
;   %25: <3 x i32> = coordinate %8
;   %26: i32 = CompositeExtract %25, #0
;   %27: i32 = CompositeExtract %25, #1
;   %28: i32 = Select %24, %26, %10
;   %29: i32 = Select %24, %27, 0
;   %30: i32 = Select %24, 1, 0
;   %31: i1 = IEqual %21, %28
;   %32: i1 = IEqual %22, %29
;   %33: i1 = BitwiseAnd %32, %31
;   %34: i1 = IEqual %23, %30
;   %35: i1 = BitwiseAnd %34, %33
;   %36: i32 = Select %35, 1, 0
;   store %8, 0, %36
;   return
; }
