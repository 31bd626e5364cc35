; expect: incorrect unknown bounded
; `writable` moves to the other path.
declare void @g(ptr)

define void @src(i1 %c, ptr dereferenceable(8) %p) {
  br i1 %c, label %a, label %b
a:
  call void @g(ptr writable dereferenceable(8) %p)
  ret void
b:
  call void @g(ptr writable dereferenceable(1) %p)
  ret void
}

define void @tgt(i1 %c, ptr dereferenceable(8) %p) {
  br i1 %c, label %b, label %a
a:
  call void @g(ptr writable dereferenceable(8) %p)
  ret void
b:
  call void @g(ptr writable dereferenceable(1) %p)
  ret void
}
