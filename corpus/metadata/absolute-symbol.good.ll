; expect: correct
; The symbol's address is promised to be below 256.
@tag = external global i8, !absolute_symbol !0

define i64 @src() {
  %i = ptrtoint ptr @tag to i64
  %r = and i64 %i, 255
  ret i64 %r
}

define i64 @tgt() {
  %i = ptrtoint ptr @tag to i64
  ret i64 %i
}

!0 = !{i64 0, i64 256}
