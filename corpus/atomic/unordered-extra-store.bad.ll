; expect: incorrect unknown
; Another thread that loads atomically may see 7, which the source never stores.
define void @src(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  ret void
}

define void @tgt(ptr %p) {
  store atomic i32 7, ptr %p unordered, align 4
  store atomic i32 1, ptr %p unordered, align 4
  ret void
}
