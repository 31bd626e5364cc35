; expect: incorrect
; The result of a volatile load is never a compile-time constant.
define i1 @src(ptr %p) {
  %v = load volatile i32, ptr %p
  %c = call i1 @llvm.is.constant.i32(i32 %v)
  ret i1 %c
}

define i1 @tgt(ptr %p) {
  %v = load volatile i32, ptr %p
  ret i1 true
}
