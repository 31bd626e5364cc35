; expect: incorrect
; Another thread may see half of the value, which an unordered store forbids.
define void @src(ptr %p) {
  store atomic i64 -1, ptr %p unordered, align 8
  ret void
}
define void @tgt(ptr %p) {
  store atomic i32 -1, ptr %p unordered, align 8
  %q = getelementptr i8, ptr %p, i64 4
  store atomic i32 -1, ptr %q unordered, align 4
  ret void
}
