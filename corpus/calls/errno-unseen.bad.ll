; expect: incorrect
; The callee may read errno, and the pointer may be its address, so the first store is not dead.
declare i32 @report() nounwind willreturn memory(errnomem: read)

define i32 @src(ptr %e) {
  store i32 33, ptr %e
  %r = call i32 @report()
  store i32 0, ptr %e
  ret i32 %r
}

define i32 @tgt(ptr %e) {
  %r = call i32 @report()
  store i32 0, ptr %e
  ret i32 %r
}
