; expect: incorrect
; The target marks as invariant a place that it then changes.
define i32 @src(ptr %t, ptr %p) {
  %k = load i32, ptr %t, !invariant.load !0
  %v = load i32, ptr %p
  %s = add i32 %v, %k
  store i32 %s, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %t, ptr %p) {
  %k = load i32, ptr %t, !invariant.load !0
  %v = load i32, ptr %p, !invariant.load !0
  %s = add i32 %v, %k
  store i32 %s, ptr %p
  ret i32 %v
}
!0 = !{}
