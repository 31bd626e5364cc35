; expect: incorrect
; The callee may write inaccessible memory, which is not errno.
declare void @f() memory(inaccessiblemem: readwrite)

define void @src() {
  call void @f()
  ret void
}

define void @tgt() memory(errnomem: readwrite) {
  call void @f()
  ret void
}
