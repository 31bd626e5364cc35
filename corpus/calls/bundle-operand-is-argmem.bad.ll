; expect: incorrect
; @g may read the stored 1 through its bundle operand.
declare void @g()

define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @g() nounwind willreturn memory(argmem: read, inaccessiblemem: write) [ "deopt"(ptr %p) ]
  store i32 2, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  call void @g() nounwind willreturn memory(argmem: read, inaccessiblemem: write) [ "deopt"(ptr %p) ]
  store i32 2, ptr %p
  ret void
}
