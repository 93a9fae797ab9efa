; Vulkan samples only with a constant offset, so a switch picks among those that can arrive.

%Image = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)
%Sampler = type target("spirv.Sampler")
@is_shifted = external addrspace(7) constant i1, !spirv.Decorations !{!{i32 11, i32 17}}
@colour = external addrspace(8) global <4 x float>, !spirv.Decorations !{!{i32 30, i32 0}}

define void @main() "hlsl.shader"="pixel" {
  %image = call %Image @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sampler = call %Sampler @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %is_shifted = load i1, ptr addrspace(7) @is_shifted
  %offset = select i1 %is_shifted, <2 x i32> <i32 1, i32 0>, <2 x i32> zeroinitializer
  %texel = call <4 x float> @llvm.spv.resource.samplelevel(
    %Image %image, %Sampler %sampler, <2 x float> zeroinitializer, float 0.0, <2 x i32> %offset)
  store <4 x float> %texel, ptr addrspace(8) @colour
  ret void
}

; ---- before
; $colour0 = Output <4 x float>
; $2 = UniformConstant target("spirv.Image", float, 1, 2, 0, 0, 1, 0) set 0 binding 0
; $3 = UniformConstant target("spirv.Sampler") set 0 binding 1
; fragment @main {
; b0:
;   %0: i1 = builtin FrontFacing
;   %1: <2 x i32> = Select %0, <1, 0>, 0
;   %2: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #18, 0.0, %1
;   store $colour0, 0, %2
;   return
; }
; ---- after
; $colour0 = Output <4 x float>
; $2 = UniformConstant target("spirv.Image", float, 1, 2, 0, 0, 1, 0) set 0 binding 0
; $3 = UniformConstant target("spirv.Sampler") set 0 binding 1
; fragment @main {
; b0:
;   %0: i1 = builtin FrontFacing
;   %1: <2 x i32> = Select %0, <1, 0>, 0
;   %2: i32 = CompositeExtract %1, #0
;   %3: i32 = CompositeExtract %1, #1
;   %4: i32 = ISub %2, 4294967288
;   %5: i32 = BitwiseAnd %4, 15
;   switch %5, b1, 1: b19, 2: b37, 3: b55, 4: b73, 5: b91, 6: b109, 7: b127, 8: b145, 9: b163, 10: b181, 11: b199, 12: b217, 13: b235, 14: b253, 15: b271
; b1:
;   %6: i32 = ISub %3, 4294967288
;   %7: i32 = BitwiseAnd %6, 15
;   switch %7, b2, 1: b3, 2: b4, 3: b5, 4: b6, 5: b7, 6: b8, 7: b9, 8: b10, 9: b11, 10: b12, 11: b13, 12: b14, 13: b15, 14: b16, 15: b17
; b2:
;   %8: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 4294967288>
;   jump b18(%8)
; b3:
;   %9: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 4294967289>
;   jump b18(%9)
; b4:
;   %10: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 4294967290>
;   jump b18(%10)
; b5:
;   %11: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 4294967291>
;   jump b18(%11)
; b6:
;   %12: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 4294967292>
;   jump b18(%12)
; b7:
;   %13: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 4294967293>
;   jump b18(%13)
; b8:
;   %14: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 4294967294>
;   jump b18(%14)
; b9:
;   %15: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 4294967295>
;   jump b18(%15)
; b10:
;   %16: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 0>
;   jump b18(%16)
; b11:
;   %17: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 1>
;   jump b18(%17)
; b12:
;   %18: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 2>
;   jump b18(%18)
; b13:
;   %19: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 3>
;   jump b18(%19)
; b14:
;   %20: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 4>
;   jump b18(%20)
; b15:
;   %21: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 5>
;   jump b18(%21)
; b16:
;   %22: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 6>
;   jump b18(%22)
; b17:
;   %23: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967288, 7>
;   jump b18(%23)
; b18(%24: <4 x float>):
;   jump b289(%24)
; b19:
;   %25: i32 = ISub %3, 4294967288
;   %26: i32 = BitwiseAnd %25, 15
;   switch %26, b20, 1: b21, 2: b22, 3: b23, 4: b24, 5: b25, 6: b26, 7: b27, 8: b28, 9: b29, 10: b30, 11: b31, 12: b32, 13: b33, 14: b34, 15: b35
; b20:
;   %27: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 4294967288>
;   jump b36(%27)
; b21:
;   %28: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 4294967289>
;   jump b36(%28)
; b22:
;   %29: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 4294967290>
;   jump b36(%29)
; b23:
;   %30: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 4294967291>
;   jump b36(%30)
; b24:
;   %31: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 4294967292>
;   jump b36(%31)
; b25:
;   %32: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 4294967293>
;   jump b36(%32)
; b26:
;   %33: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 4294967294>
;   jump b36(%33)
; b27:
;   %34: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 4294967295>
;   jump b36(%34)
; b28:
;   %35: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 0>
;   jump b36(%35)
; b29:
;   %36: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 1>
;   jump b36(%36)
; b30:
;   %37: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 2>
;   jump b36(%37)
; b31:
;   %38: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 3>
;   jump b36(%38)
; b32:
;   %39: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 4>
;   jump b36(%39)
; b33:
;   %40: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 5>
;   jump b36(%40)
; b34:
;   %41: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 6>
;   jump b36(%41)
; b35:
;   %42: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967289, 7>
;   jump b36(%42)
; b36(%43: <4 x float>):
;   jump b289(%43)
; b37:
;   %44: i32 = ISub %3, 4294967288
;   %45: i32 = BitwiseAnd %44, 15
;   switch %45, b38, 1: b39, 2: b40, 3: b41, 4: b42, 5: b43, 6: b44, 7: b45, 8: b46, 9: b47, 10: b48, 11: b49, 12: b50, 13: b51, 14: b52, 15: b53
; b38:
;   %46: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 4294967288>
;   jump b54(%46)
; b39:
;   %47: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 4294967289>
;   jump b54(%47)
; b40:
;   %48: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 4294967290>
;   jump b54(%48)
; b41:
;   %49: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 4294967291>
;   jump b54(%49)
; b42:
;   %50: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 4294967292>
;   jump b54(%50)
; b43:
;   %51: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 4294967293>
;   jump b54(%51)
; b44:
;   %52: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 4294967294>
;   jump b54(%52)
; b45:
;   %53: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 4294967295>
;   jump b54(%53)
; b46:
;   %54: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 0>
;   jump b54(%54)
; b47:
;   %55: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 1>
;   jump b54(%55)
; b48:
;   %56: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 2>
;   jump b54(%56)
; b49:
;   %57: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 3>
;   jump b54(%57)
; b50:
;   %58: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 4>
;   jump b54(%58)
; b51:
;   %59: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 5>
;   jump b54(%59)
; b52:
;   %60: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 6>
;   jump b54(%60)
; b53:
;   %61: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967290, 7>
;   jump b54(%61)
; b54(%62: <4 x float>):
;   jump b289(%62)
; b55:
;   %63: i32 = ISub %3, 4294967288
;   %64: i32 = BitwiseAnd %63, 15
;   switch %64, b56, 1: b57, 2: b58, 3: b59, 4: b60, 5: b61, 6: b62, 7: b63, 8: b64, 9: b65, 10: b66, 11: b67, 12: b68, 13: b69, 14: b70, 15: b71
; b56:
;   %65: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 4294967288>
;   jump b72(%65)
; b57:
;   %66: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 4294967289>
;   jump b72(%66)
; b58:
;   %67: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 4294967290>
;   jump b72(%67)
; b59:
;   %68: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 4294967291>
;   jump b72(%68)
; b60:
;   %69: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 4294967292>
;   jump b72(%69)
; b61:
;   %70: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 4294967293>
;   jump b72(%70)
; b62:
;   %71: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 4294967294>
;   jump b72(%71)
; b63:
;   %72: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 4294967295>
;   jump b72(%72)
; b64:
;   %73: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 0>
;   jump b72(%73)
; b65:
;   %74: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 1>
;   jump b72(%74)
; b66:
;   %75: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 2>
;   jump b72(%75)
; b67:
;   %76: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 3>
;   jump b72(%76)
; b68:
;   %77: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 4>
;   jump b72(%77)
; b69:
;   %78: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 5>
;   jump b72(%78)
; b70:
;   %79: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 6>
;   jump b72(%79)
; b71:
;   %80: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967291, 7>
;   jump b72(%80)
; b72(%81: <4 x float>):
;   jump b289(%81)
; b73:
;   %82: i32 = ISub %3, 4294967288
;   %83: i32 = BitwiseAnd %82, 15
;   switch %83, b74, 1: b75, 2: b76, 3: b77, 4: b78, 5: b79, 6: b80, 7: b81, 8: b82, 9: b83, 10: b84, 11: b85, 12: b86, 13: b87, 14: b88, 15: b89
; b74:
;   %84: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 4294967288>
;   jump b90(%84)
; b75:
;   %85: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 4294967289>
;   jump b90(%85)
; b76:
;   %86: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 4294967290>
;   jump b90(%86)
; b77:
;   %87: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 4294967291>
;   jump b90(%87)
; b78:
;   %88: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 4294967292>
;   jump b90(%88)
; b79:
;   %89: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 4294967293>
;   jump b90(%89)
; b80:
;   %90: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 4294967294>
;   jump b90(%90)
; b81:
;   %91: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 4294967295>
;   jump b90(%91)
; b82:
;   %92: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 0>
;   jump b90(%92)
; b83:
;   %93: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 1>
;   jump b90(%93)
; b84:
;   %94: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 2>
;   jump b90(%94)
; b85:
;   %95: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 3>
;   jump b90(%95)
; b86:
;   %96: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 4>
;   jump b90(%96)
; b87:
;   %97: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 5>
;   jump b90(%97)
; b88:
;   %98: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 6>
;   jump b90(%98)
; b89:
;   %99: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967292, 7>
;   jump b90(%99)
; b90(%100: <4 x float>):
;   jump b289(%100)
; b91:
;   %101: i32 = ISub %3, 4294967288
;   %102: i32 = BitwiseAnd %101, 15
;   switch %102, b92, 1: b93, 2: b94, 3: b95, 4: b96, 5: b97, 6: b98, 7: b99, 8: b100, 9: b101, 10: b102, 11: b103, 12: b104, 13: b105, 14: b106, 15: b107
; b92:
;   %103: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 4294967288>
;   jump b108(%103)
; b93:
;   %104: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 4294967289>
;   jump b108(%104)
; b94:
;   %105: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 4294967290>
;   jump b108(%105)
; b95:
;   %106: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 4294967291>
;   jump b108(%106)
; b96:
;   %107: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 4294967292>
;   jump b108(%107)
; b97:
;   %108: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 4294967293>
;   jump b108(%108)
; b98:
;   %109: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 4294967294>
;   jump b108(%109)
; b99:
;   %110: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 4294967295>
;   jump b108(%110)
; b100:
;   %111: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 0>
;   jump b108(%111)
; b101:
;   %112: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 1>
;   jump b108(%112)
; b102:
;   %113: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 2>
;   jump b108(%113)
; b103:
;   %114: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 3>
;   jump b108(%114)
; b104:
;   %115: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 4>
;   jump b108(%115)
; b105:
;   %116: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 5>
;   jump b108(%116)
; b106:
;   %117: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 6>
;   jump b108(%117)
; b107:
;   %118: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967293, 7>
;   jump b108(%118)
; b108(%119: <4 x float>):
;   jump b289(%119)
; b109:
;   %120: i32 = ISub %3, 4294967288
;   %121: i32 = BitwiseAnd %120, 15
;   switch %121, b110, 1: b111, 2: b112, 3: b113, 4: b114, 5: b115, 6: b116, 7: b117, 8: b118, 9: b119, 10: b120, 11: b121, 12: b122, 13: b123, 14: b124, 15: b125
; b110:
;   %122: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 4294967288>
;   jump b126(%122)
; b111:
;   %123: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 4294967289>
;   jump b126(%123)
; b112:
;   %124: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 4294967290>
;   jump b126(%124)
; b113:
;   %125: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 4294967291>
;   jump b126(%125)
; b114:
;   %126: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 4294967292>
;   jump b126(%126)
; b115:
;   %127: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 4294967293>
;   jump b126(%127)
; b116:
;   %128: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 4294967294>
;   jump b126(%128)
; b117:
;   %129: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 4294967295>
;   jump b126(%129)
; b118:
;   %130: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 0>
;   jump b126(%130)
; b119:
;   %131: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 1>
;   jump b126(%131)
; b120:
;   %132: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 2>
;   jump b126(%132)
; b121:
;   %133: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 3>
;   jump b126(%133)
; b122:
;   %134: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 4>
;   jump b126(%134)
; b123:
;   %135: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 5>
;   jump b126(%135)
; b124:
;   %136: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 6>
;   jump b126(%136)
; b125:
;   %137: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967294, 7>
;   jump b126(%137)
; b126(%138: <4 x float>):
;   jump b289(%138)
; b127:
;   %139: i32 = ISub %3, 4294967288
;   %140: i32 = BitwiseAnd %139, 15
;   switch %140, b128, 1: b129, 2: b130, 3: b131, 4: b132, 5: b133, 6: b134, 7: b135, 8: b136, 9: b137, 10: b138, 11: b139, 12: b140, 13: b141, 14: b142, 15: b143
; b128:
;   %141: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 4294967288>
;   jump b144(%141)
; b129:
;   %142: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 4294967289>
;   jump b144(%142)
; b130:
;   %143: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 4294967290>
;   jump b144(%143)
; b131:
;   %144: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 4294967291>
;   jump b144(%144)
; b132:
;   %145: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 4294967292>
;   jump b144(%145)
; b133:
;   %146: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 4294967293>
;   jump b144(%146)
; b134:
;   %147: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 4294967294>
;   jump b144(%147)
; b135:
;   %148: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 4294967295>
;   jump b144(%148)
; b136:
;   %149: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 0>
;   jump b144(%149)
; b137:
;   %150: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 1>
;   jump b144(%150)
; b138:
;   %151: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 2>
;   jump b144(%151)
; b139:
;   %152: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 3>
;   jump b144(%152)
; b140:
;   %153: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 4>
;   jump b144(%153)
; b141:
;   %154: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 5>
;   jump b144(%154)
; b142:
;   %155: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 6>
;   jump b144(%155)
; b143:
;   %156: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4294967295, 7>
;   jump b144(%156)
; b144(%157: <4 x float>):
;   jump b289(%157)
; b145:
;   %158: i32 = ISub %3, 4294967288
;   %159: i32 = BitwiseAnd %158, 15
;   switch %159, b146, 1: b147, 2: b148, 3: b149, 4: b150, 5: b151, 6: b152, 7: b153, 8: b154, 9: b155, 10: b156, 11: b157, 12: b158, 13: b159, 14: b160, 15: b161
; b146:
;   %160: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 4294967288>
;   jump b162(%160)
; b147:
;   %161: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 4294967289>
;   jump b162(%161)
; b148:
;   %162: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 4294967290>
;   jump b162(%162)
; b149:
;   %163: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 4294967291>
;   jump b162(%163)
; b150:
;   %164: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 4294967292>
;   jump b162(%164)
; b151:
;   %165: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 4294967293>
;   jump b162(%165)
; b152:
;   %166: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 4294967294>
;   jump b162(%166)
; b153:
;   %167: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 4294967295>
;   jump b162(%167)
; b154:
;   %168: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #2, 0.0
;   jump b162(%168)
; b155:
;   %169: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 1>
;   jump b162(%169)
; b156:
;   %170: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 2>
;   jump b162(%170)
; b157:
;   %171: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 3>
;   jump b162(%171)
; b158:
;   %172: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 4>
;   jump b162(%172)
; b159:
;   %173: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 5>
;   jump b162(%173)
; b160:
;   %174: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 6>
;   jump b162(%174)
; b161:
;   %175: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <0, 7>
;   jump b162(%175)
; b162(%176: <4 x float>):
;   jump b289(%176)
; b163:
;   %177: i32 = ISub %3, 4294967288
;   %178: i32 = BitwiseAnd %177, 15
;   switch %178, b164, 1: b165, 2: b166, 3: b167, 4: b168, 5: b169, 6: b170, 7: b171, 8: b172, 9: b173, 10: b174, 11: b175, 12: b176, 13: b177, 14: b178, 15: b179
; b164:
;   %179: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 4294967288>
;   jump b180(%179)
; b165:
;   %180: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 4294967289>
;   jump b180(%180)
; b166:
;   %181: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 4294967290>
;   jump b180(%181)
; b167:
;   %182: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 4294967291>
;   jump b180(%182)
; b168:
;   %183: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 4294967292>
;   jump b180(%183)
; b169:
;   %184: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 4294967293>
;   jump b180(%184)
; b170:
;   %185: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 4294967294>
;   jump b180(%185)
; b171:
;   %186: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 4294967295>
;   jump b180(%186)
; b172:
;   %187: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 0>
;   jump b180(%187)
; b173:
;   %188: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 1>
;   jump b180(%188)
; b174:
;   %189: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 2>
;   jump b180(%189)
; b175:
;   %190: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 3>
;   jump b180(%190)
; b176:
;   %191: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 4>
;   jump b180(%191)
; b177:
;   %192: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 5>
;   jump b180(%192)
; b178:
;   %193: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 6>
;   jump b180(%193)
; b179:
;   %194: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <1, 7>
;   jump b180(%194)
; b180(%195: <4 x float>):
;   jump b289(%195)
; b181:
;   %196: i32 = ISub %3, 4294967288
;   %197: i32 = BitwiseAnd %196, 15
;   switch %197, b182, 1: b183, 2: b184, 3: b185, 4: b186, 5: b187, 6: b188, 7: b189, 8: b190, 9: b191, 10: b192, 11: b193, 12: b194, 13: b195, 14: b196, 15: b197
; b182:
;   %198: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 4294967288>
;   jump b198(%198)
; b183:
;   %199: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 4294967289>
;   jump b198(%199)
; b184:
;   %200: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 4294967290>
;   jump b198(%200)
; b185:
;   %201: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 4294967291>
;   jump b198(%201)
; b186:
;   %202: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 4294967292>
;   jump b198(%202)
; b187:
;   %203: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 4294967293>
;   jump b198(%203)
; b188:
;   %204: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 4294967294>
;   jump b198(%204)
; b189:
;   %205: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 4294967295>
;   jump b198(%205)
; b190:
;   %206: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 0>
;   jump b198(%206)
; b191:
;   %207: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 1>
;   jump b198(%207)
; b192:
;   %208: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 2>
;   jump b198(%208)
; b193:
;   %209: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 3>
;   jump b198(%209)
; b194:
;   %210: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 4>
;   jump b198(%210)
; b195:
;   %211: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 5>
;   jump b198(%211)
; b196:
;   %212: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 6>
;   jump b198(%212)
; b197:
;   %213: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <2, 7>
;   jump b198(%213)
; b198(%214: <4 x float>):
;   jump b289(%214)
; b199:
;   %215: i32 = ISub %3, 4294967288
;   %216: i32 = BitwiseAnd %215, 15
;   switch %216, b200, 1: b201, 2: b202, 3: b203, 4: b204, 5: b205, 6: b206, 7: b207, 8: b208, 9: b209, 10: b210, 11: b211, 12: b212, 13: b213, 14: b214, 15: b215
; b200:
;   %217: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 4294967288>
;   jump b216(%217)
; b201:
;   %218: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 4294967289>
;   jump b216(%218)
; b202:
;   %219: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 4294967290>
;   jump b216(%219)
; b203:
;   %220: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 4294967291>
;   jump b216(%220)
; b204:
;   %221: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 4294967292>
;   jump b216(%221)
; b205:
;   %222: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 4294967293>
;   jump b216(%222)
; b206:
;   %223: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 4294967294>
;   jump b216(%223)
; b207:
;   %224: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 4294967295>
;   jump b216(%224)
; b208:
;   %225: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 0>
;   jump b216(%225)
; b209:
;   %226: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 1>
;   jump b216(%226)
; b210:
;   %227: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 2>
;   jump b216(%227)
; b211:
;   %228: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 3>
;   jump b216(%228)
; b212:
;   %229: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 4>
;   jump b216(%229)
; b213:
;   %230: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 5>
;   jump b216(%230)
; b214:
;   %231: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 6>
;   jump b216(%231)
; b215:
;   %232: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <3, 7>
;   jump b216(%232)
; b216(%233: <4 x float>):
;   jump b289(%233)
; b217:
;   %234: i32 = ISub %3, 4294967288
;   %235: i32 = BitwiseAnd %234, 15
;   switch %235, b218, 1: b219, 2: b220, 3: b221, 4: b222, 5: b223, 6: b224, 7: b225, 8: b226, 9: b227, 10: b228, 11: b229, 12: b230, 13: b231, 14: b232, 15: b233
; b218:
;   %236: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 4294967288>
;   jump b234(%236)
; b219:
;   %237: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 4294967289>
;   jump b234(%237)
; b220:
;   %238: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 4294967290>
;   jump b234(%238)
; b221:
;   %239: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 4294967291>
;   jump b234(%239)
; b222:
;   %240: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 4294967292>
;   jump b234(%240)
; b223:
;   %241: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 4294967293>
;   jump b234(%241)
; b224:
;   %242: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 4294967294>
;   jump b234(%242)
; b225:
;   %243: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 4294967295>
;   jump b234(%243)
; b226:
;   %244: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 0>
;   jump b234(%244)
; b227:
;   %245: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 1>
;   jump b234(%245)
; b228:
;   %246: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 2>
;   jump b234(%246)
; b229:
;   %247: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 3>
;   jump b234(%247)
; b230:
;   %248: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 4>
;   jump b234(%248)
; b231:
;   %249: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 5>
;   jump b234(%249)
; b232:
;   %250: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 6>
;   jump b234(%250)
; b233:
;   %251: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <4, 7>
;   jump b234(%251)
; b234(%252: <4 x float>):
;   jump b289(%252)
; b235:
;   %253: i32 = ISub %3, 4294967288
;   %254: i32 = BitwiseAnd %253, 15
;   switch %254, b236, 1: b237, 2: b238, 3: b239, 4: b240, 5: b241, 6: b242, 7: b243, 8: b244, 9: b245, 10: b246, 11: b247, 12: b248, 13: b249, 14: b250, 15: b251
; b236:
;   %255: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 4294967288>
;   jump b252(%255)
; b237:
;   %256: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 4294967289>
;   jump b252(%256)
; b238:
;   %257: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 4294967290>
;   jump b252(%257)
; b239:
;   %258: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 4294967291>
;   jump b252(%258)
; b240:
;   %259: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 4294967292>
;   jump b252(%259)
; b241:
;   %260: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 4294967293>
;   jump b252(%260)
; b242:
;   %261: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 4294967294>
;   jump b252(%261)
; b243:
;   %262: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 4294967295>
;   jump b252(%262)
; b244:
;   %263: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 0>
;   jump b252(%263)
; b245:
;   %264: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 1>
;   jump b252(%264)
; b246:
;   %265: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 2>
;   jump b252(%265)
; b247:
;   %266: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 3>
;   jump b252(%266)
; b248:
;   %267: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 4>
;   jump b252(%267)
; b249:
;   %268: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 5>
;   jump b252(%268)
; b250:
;   %269: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 6>
;   jump b252(%269)
; b251:
;   %270: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <5, 7>
;   jump b252(%270)
; b252(%271: <4 x float>):
;   jump b289(%271)
; b253:
;   %272: i32 = ISub %3, 4294967288
;   %273: i32 = BitwiseAnd %272, 15
;   switch %273, b254, 1: b255, 2: b256, 3: b257, 4: b258, 5: b259, 6: b260, 7: b261, 8: b262, 9: b263, 10: b264, 11: b265, 12: b266, 13: b267, 14: b268, 15: b269
; b254:
;   %274: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 4294967288>
;   jump b270(%274)
; b255:
;   %275: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 4294967289>
;   jump b270(%275)
; b256:
;   %276: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 4294967290>
;   jump b270(%276)
; b257:
;   %277: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 4294967291>
;   jump b270(%277)
; b258:
;   %278: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 4294967292>
;   jump b270(%278)
; b259:
;   %279: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 4294967293>
;   jump b270(%279)
; b260:
;   %280: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 4294967294>
;   jump b270(%280)
; b261:
;   %281: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 4294967295>
;   jump b270(%281)
; b262:
;   %282: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 0>
;   jump b270(%282)
; b263:
;   %283: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 1>
;   jump b270(%283)
; b264:
;   %284: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 2>
;   jump b270(%284)
; b265:
;   %285: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 3>
;   jump b270(%285)
; b266:
;   %286: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 4>
;   jump b270(%286)
; b267:
;   %287: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 5>
;   jump b270(%287)
; b268:
;   %288: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 6>
;   jump b270(%288)
; b269:
;   %289: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <6, 7>
;   jump b270(%289)
; b270(%290: <4 x float>):
;   jump b289(%290)
; b271:
;   %291: i32 = ISub %3, 4294967288
;   %292: i32 = BitwiseAnd %291, 15
;   switch %292, b272, 1: b273, 2: b274, 3: b275, 4: b276, 5: b277, 6: b278, 7: b279, 8: b280, 9: b281, 10: b282, 11: b283, 12: b284, 13: b285, 14: b286, 15: b287
; b272:
;   %293: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 4294967288>
;   jump b288(%293)
; b273:
;   %294: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 4294967289>
;   jump b288(%294)
; b274:
;   %295: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 4294967290>
;   jump b288(%295)
; b275:
;   %296: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 4294967291>
;   jump b288(%296)
; b276:
;   %297: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 4294967292>
;   jump b288(%297)
; b277:
;   %298: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 4294967293>
;   jump b288(%298)
; b278:
;   %299: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 4294967294>
;   jump b288(%299)
; b279:
;   %300: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 4294967295>
;   jump b288(%300)
; b280:
;   %301: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 0>
;   jump b288(%301)
; b281:
;   %302: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 1>
;   jump b288(%302)
; b282:
;   %303: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 2>
;   jump b288(%303)
; b283:
;   %304: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 3>
;   jump b288(%304)
; b284:
;   %305: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 4>
;   jump b288(%305)
; b285:
;   %306: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 5>
;   jump b288(%306)
; b286:
;   %307: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 6>
;   jump b288(%307)
; b287:
;   %308: <4 x float> = unlowered ImageSampleExplicitLod $2, $3, 0.0, #10, 0.0, <7, 7>
;   jump b288(%308)
; b288(%309: <4 x float>):
;   jump b289(%309)
; b289(%310: <4 x float>):
;   store $colour0, 0, %310
;   return
; }
