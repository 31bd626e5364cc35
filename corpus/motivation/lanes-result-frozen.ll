; expect: correct
; Frozen, undef and poison are the same.
define i32 @src() {
  %r = freeze i32 undef
  ret i32 %r
}

define i32 @tgt() {
  %r = freeze i32 poison
  ret i32 %r
}
