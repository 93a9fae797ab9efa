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

