; expect: incorrect
; A use that hides undef does not hide poison: the source returns 0.
define i32 @src() {
  %r = and i32 undef, 0
  ret i32 %r
}

define i32 @tgt() {
  %r = and i32 poison, 0
  ret i32 %r
}
