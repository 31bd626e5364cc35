; expect: incorrect
; A failing cmpxchg with acquire ordering synchronises, so the function is not nosync.
define i32 @src(ptr %p) {
  %r = cmpxchg ptr %p, i32 0, i32 1 monotonic acquire
  %v = extractvalue { i32, i1 } %r, 0
  ret i32 %v
}

define i32 @tgt(ptr %p) nosync {
  %r = cmpxchg ptr %p, i32 0, i32 1 monotonic acquire
  %v = extractvalue { i32, i1 } %r, 0
  ret i32 %v
}
