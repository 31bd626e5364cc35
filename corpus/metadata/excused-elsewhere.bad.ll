; expect: incorrect
; The target marks a load as invariant although its place changes; only the other load was invariant in the source.
define i32 @src(ptr %table, ptr %p) {
  %k = load i32, ptr %table, !invariant.load !0
  %v = load i32, ptr %p
  %s = add i32 %v, %k
  store i32 %s, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %table, ptr %p) {
  %k = load i32, ptr %table, !invariant.load !0
  %v = load i32, ptr %p, !invariant.load !0
  %s = add i32 %v, %k
  store i32 %s, ptr %p
  ret i32 %v
}

!0 = !{}
