; expect: incorrect unknown bounded
; `dead_on_return` moves to the other path, while the calls stay in the same order in the text.
declare void @g(ptr)

define void @src(i1 %c, ptr %p) {
  br i1 %c, label %a, label %b
a:
  call void @g(ptr dead_on_return %p)
  ret void
b:
  call void @g(ptr %p)
  ret void
}

define void @tgt(i1 %c, ptr %p) {
  br i1 %c, label %b, label %a
a:
  call void @g(ptr dead_on_return %p)
  ret void
b:
  call void @g(ptr %p)
  ret void
}
