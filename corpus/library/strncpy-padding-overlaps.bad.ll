; expect: incorrect
; The string that `strncpy` reads lies within the 8 bytes that it writes.
declare ptr @strncpy(ptr, ptr, i64)

define void @src(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  store i16 97, ptr %q, align 1
  store i64 97, ptr %p, align 1
  ret void
}

define void @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  store i16 97, ptr %q, align 1
  call ptr @strncpy(ptr %p, ptr %q, i64 8)
  ret void
}
