; `if (a || b)` does not nest, so a variable carries the choice and no block is copied.

@out = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %a = icmp eq i32 %id, 0
  br i1 %a, label %then, label %second
second:
  %loaded = load i32, ptr addrspace(3) @out
  %b = icmp eq i32 %loaded, 0
  br i1 %b, label %then, label %end
then:
  store i32 1, ptr addrspace(3) @out
  br label %end
end:
  ret void
}

