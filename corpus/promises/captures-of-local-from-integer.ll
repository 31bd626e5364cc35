; expect: unknown

; Both sides break `captures` alike, so that the target's doing so is no counterexample.
define ptr @same(ptr %it) {
  ret ptr %it
}

define void @src() {
  %a = alloca i32
  %address = ptrtoint ptr %a to i64
  %p = inttoptr i64 %address to ptr
  %r = call ptr @same(ptr captures(none) %p)
  ret void
}

define void @tgt() {
  %a = alloca i32
  %address = ptrtoint ptr %a to i64
  %p = inttoptr i64 %address to ptr
  %r = call ptr @same(ptr captures(none) %p) memory(read)
  ret void
}
