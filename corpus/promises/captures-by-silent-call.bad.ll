; expect: incorrect
; LangRef "Pointer Capture": @low may return bits of %p's address, and the function branches on them.
declare i1 @low(ptr) memory(none) nounwind willreturn
declare void @f()

define void @src(ptr %p) {
  %c = call i1 @low(ptr %p)
  br i1 %c, label %a, label %b
a:
  call void @f()
  ret void
b:
  ret void
}

define void @tgt(ptr captures(none) %p) {
  %c = call i1 @low(ptr %p)
  br i1 %c, label %a, label %b
a:
  call void @f()
  ret void
b:
  ret void
}
