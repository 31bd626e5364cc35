; expect: incorrect
; The store goes through a pointer based on the argument, by way of an integer, which readonly makes undefined.
define void @src(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  store i32 1, ptr %q
  ret void
}

define void @tgt(ptr readonly %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  store i32 1, ptr %q
  ret void
}
