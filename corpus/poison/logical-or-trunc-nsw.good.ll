; expect: correct
; Right: %flag is a well-defined 0 or 1, so a trunc with only nuw is never poison.
define i1 @src(i1 %early, i16 noundef range(i16 0, 2) %flag) {
  %bit = trunc nsw i16 %flag to i1
  %r = select i1 %early, i1 true, i1 %bit
  ret i1 %r
}

define i1 @tgt(i1 %early, i16 noundef range(i16 0, 2) %flag) {
  %bit = trunc nuw i16 %flag to i1
  %r = or i1 %bit, %early
  ret i1 %r
}
