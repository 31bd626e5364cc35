; expect: incorrect unknown bounded
; Calls through two different pointers are no repetition.
define void @src(ptr %f, ptr %g) {
  call void %f() memory(inaccessiblemem: write)
  call void %g() memory(inaccessiblemem: write)
  ret void
}

define void @tgt(ptr %f, ptr %g) {
  call void %f() memory(inaccessiblemem: write)
  ret void
}
