; Recursion, direct and mutual.
define internal void @again() {
  call void @again() ;~ recursive
  ret void
}
define internal void @ping() {
  call void @pong()
  ret void
}
define internal void @pong() {
  call void @ping() ;~ recursive
  ret void
}
define void @main() #0 {
  call void @again()
  call void @ping()
  ret void
}
; --- Calls that lead nowhere known.
@slot = internal addrspace(3) global ptr undef
declare void @elsewhere()
define void @main() #0 {
  %callee = load ptr, ptr addrspace(3) @slot
  call void %callee() ;~ no indirect calls
  call void asm sideeffect "nop", ""() ;~ inline assembly
  call void @elsewhere() ;~ never defined
  ret void
}
; --- Intrinsics that are misspelt, or misdeclared.
declare i32 @llvm.spv.thraed.id.i32(i32)
declare float @llvm.sqtr.f32(float)
declare float @llvm.ctpop.f32(float)
declare double @llvm.sin.f64(double)
@g = internal addrspace(3) global double undef
define void @main() #0 {
  %a = call i32 @llvm.spv.thraed.id.i32(i32 0) ;~ did you mean `llvm.spv.thread.id`?
  %b = call float @llvm.sqtr.f32(float 2.0) ;~ did you mean `llvm.sqrt`?
  %c = call float @llvm.ctpop.f32(float 2.0) ;~ llvm.ctpop
  %d = load double, ptr addrspace(3) @g
  %e = call double @llvm.sin.f64(double %d) ;~ no `sin` for `double`
  store double %e, ptr addrspace(3) @g
  ret void
}
; --- Memory whose size is not known.
@g = internal addrspace(3) global i32 undef
define void @main() #0 {
  %n = load i32, ptr addrspace(3) @g
  %a = alloca i32, i32 %n ;~ must be a constant
  store i32 1, ptr %a
  ret void
}
; --- Integer texels in the format R32f.
%Texels = type target("spirv.Image", i32, 5, 2, 0, 0, 2, 3)
define void @main() #0 {
  %image = call %Texels @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null) ;~ suit its format
  %texel = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Texels %image, i32 0)
  store i32 1, ptr addrspace(11) %texel
  ret void
}
; --- A shader's private memory, in a kernel.
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(10) %private) { ;~ no address space 10
  ret void
}
; --- A stage's input, likewise.
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(7) %input) { ;~ no address space 7
  store i32 1, ptr addrspace(7) %input
  ret void
}
; --- None of this is an error where it cannot run.
declare void @elsewhere()
define internal void @unused() {
  call void @unused()
  ret void
}
define internal i1 @never() {
  ret i1 false
}
define void @main() #0 {
  %c = call i1 @never()
  br i1 %c, label %folded, label %done
folded:
  call void @elsewhere()
  br label %done
orphan:
  %own = add i32 %own, 1
  call void asm sideeffect "nop", ""()
  br label %orphan
done:
  ret void
}
; --- IR for a processor.
target triple = "x86_64-unknown-linux-gnu" ;~ spirv-unknown-vulkan1.3-compute
define i32 @main() {
  ret i32 0
}
