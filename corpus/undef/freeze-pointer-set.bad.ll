; expect: incorrect
; A pointer that is `%a` or `%a + 1` still points into its block when it is frozen, so the source is defined.
define i8 @src(ptr noundef %a) {
  %o = zext i1 undef to i64
  %p = getelementptr i8, ptr %a, i64 %o
  %f = freeze ptr %p
  store i8 0, ptr %f
  ret i8 0
}

define i8 @tgt(ptr noundef %a) {
  %o = zext i1 undef to i64
  %p = getelementptr i8, ptr %a, i64 %o
  %f = freeze ptr %p
  store i8 0, ptr %f
  ret i8 1
}
