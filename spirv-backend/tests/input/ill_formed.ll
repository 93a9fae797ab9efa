; Several faults in one run.
define void @main() #0 {
  %a = add i32 1, 2
  %b = fadd float %a, 1.0 ;~ has the type `i32`, but is used as `float`
  %c = fadd i32 %a, %a ;~ float
  %d = ad i32 %a, %a ;~ did you mean `add`?
  %e = add i32 %d, %c
  %a = add i32 3, 4 ;~ defined twice
  ret void
}
; --- Undefined names.
define void @main() #0 {
  %a = add i32 %b, 1 ;~ `%b` is not defined
  br label %nowhere ;~ `%nowhere` is not defined
}
; ---
define void @main() #0 {
  call void @absent() ;~ `@absent`
  %a = alloca %Absent ;~ `%Absent`
  ret void
}
; --- Names defined twice.
@g = internal addrspace(10) global i32 0
@g = internal addrspace(10) global i32 1 ;~ twice
%T = type { i32 }
%T = type { float } ;~ twice
define void @main() #0 {
  br label %a
a:
  br label %a
a: ;~ twice
  ret void
}
; --- Dominance.
@g = internal addrspace(3) global i1 undef
define void @main() #0 {
  %c = load i1, ptr addrspace(3) @g
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  %y = add i32 %x, 1 ;~ not defined on every path
  %z = add i32 %z, 1 ;~ not defined on every path
  ret void
}
; --- Phis.
define void @main() #0 {
entry:
  br i1 true, label %then, label %join
then:
  br label %join
join:
  %lacking = phi i32 [ 1, %entry ] ;~ predecessors
  %extra = phi i32 [ 1, %entry ], [ 2, %then ], [ 3, %join ] ;~ predecessors
  %torn = phi i32 [ 1, %entry ], [ 2, %entry ], [ 3, %then ] ;~ predecessors
  ret void
}
; ---
define void @main() #0 {
entry:
  br label %next
next:
  %a = add i32 1, 2
  %late = phi i32 [ 1, %entry ] ;~ must come first
  ret void
}
; --- Terminators.
define void @main() #0 {
  %a = add i32 1, 2
next: ;~ every block ends with
  ret void
}
; ---
define void @main() #0 {
entry:
  br label %entry ;~ first block
}
; ---
define void @main() #0 {
  ret i32 1 ;~ `void`
}
; ---
define void @main() #0 {
  br i32 1, label %a, label %a ;~ `i1`
a:
  switch i32 1, label %b [ i32 1, label %b i32 1, label %b ] ;~ case
b:
  ret void
}
; --- Operands.
define void @main() #0 {
  %a = trunc i8 1 to i32 ;~ `i8`
  %b = bitcast i32 1 to i64 ;~ `i64`
  %c = select i32 1, i32 2, i32 3 ;~ `i1`
  %d = extractvalue { i32 } zeroinitializer, 1 ;~ member
  %e = load i32, i32 0 ;~ pointer
  %f = getelementptr { i32 }, ptr null, i32 0, i32 1 ;~ member
  %g = icmp eq float 1.0, 1.0 ;~ `float`
  %h = add <2 x i32> <i32 1>, zeroinitializer ;~ `<2 x i32>`
  %i = fadd float 0.1, 1 ;~ float
  %j = store i32 1, ptr null ;~ no result
  ret void
}
; --- Types without a size.
%Loop = type { i32, %Loop } ;~ contains itself
define void @main() #0 {
  %a = alloca %Loop
  ret void
}
