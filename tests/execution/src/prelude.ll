; What every test shader can use. Its two buffers are in set 3, which leaves the lower sets to the test.
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%Bytes = type target("spirv.VulkanBuffer", [0 x i8], 12, 1)
%Counter = type target("spirv.VulkanBuffer", i32, 12, 1)
%Sampler = type target("spirv.Sampler")
%Input = type target("spirv.VulkanBuffer", [0 x i32], 12, 0)

@name = private constant [9 x i8] c"resource\00"
@put.count = internal addrspace(10) global i32 0

; A word of the test's input, which the compiler cannot know.
define internal i32 @in(i32 %index) {
  %buffer = call %Input @res.handlefrombinding(i32 3, i32 0, i32 1, i32 0, ptr @name)
  %pointer = call ptr addrspace(11) @res.getpointer(%Input %buffer, i32 %index)
  %word = load i32, ptr addrspace(11) %pointer
  ret i32 %word
}

; Appends a word to this invocation's row of 256, which starts with its length.
define internal void @put(i32 %word) {
  %buffer = call %Words @res.handlefrombinding(i32 3, i32 1, i32 1, i32 0, ptr @name)
  %row = call i32 @row()
  %start = mul i32 %row, 256
  %old = load i32, ptr addrspace(10) @put.count
  %count = add i32 %old, 1
  store i32 %count, ptr addrspace(10) @put.count
  %length = call ptr addrspace(11) @res.getpointer(%Words %buffer, i32 %start)
  store i32 %count, ptr addrspace(11) %length
  %index = add i32 %start, %count
  %pointer = call ptr addrspace(11) @res.getpointer(%Words %buffer, i32 %index)
  store i32 %word, ptr addrspace(11) %pointer
  ret void
}

; Reads or writes a word of a buffer.
define internal i32 @get(%Words %buffer, i32 %index) {
  %pointer = call ptr addrspace(11) @res.getpointer(%Words %buffer, i32 %index)
  %word = load i32, ptr addrspace(11) %pointer
  ret i32 %word
}

define internal void @set(%Words %buffer, i32 %index, i32 %word) {
  %pointer = call ptr addrspace(11) @res.getpointer(%Words %buffer, i32 %index)
  store i32 %word, ptr addrspace(11) %pointer
  ret void
}
