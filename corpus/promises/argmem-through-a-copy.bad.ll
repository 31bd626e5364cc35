; expect: incorrect unknown bounded
; @g may write through the copy of %p that it finds in %a, which is argument memory of @src.
declare void @g(ptr)

define i8 @src(ptr %p) memory(argmem: readwrite) {
  %a = alloca ptr
  store ptr %p, ptr %a
  store i8 1, ptr %p
  call void @g(ptr %a)
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) memory(argmem: readwrite) {
  %a = alloca ptr
  store ptr %p, ptr %a
  store i8 1, ptr %p
  call void @g(ptr %a)
  ret i8 1
}
