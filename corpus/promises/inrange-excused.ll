; expect: unknown
; LangRef "getelementptr": with inrange, "loading from or storing to any pointer derived from the getelementptr has
; undefined behavior" outside the range. So the pair is wrong.
@g = global [8 x i8] zeroinitializer

define i8 @src() {
  %a = load i8, ptr getelementptr inrange(0, 2) (i8, ptr @g, i64 1)
  %b = load i8, ptr getelementptr (i8, ptr @g, i64 5)
  %r = add i8 %a, %b
  ret i8 %r
}

define i8 @tgt() {
  %a = load i8, ptr getelementptr inrange(0, 2) (i8, ptr @g, i64 1)
  %q = getelementptr i8, ptr getelementptr inrange(0, 2) (i8, ptr @g, i64 1), i64 4
  %b = load i8, ptr %q
  %r = add i8 %a, %b
  ret i8 %r
}
