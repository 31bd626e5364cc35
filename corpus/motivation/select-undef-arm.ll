; expect: incorrect
; With %c false and %x poison, the source returns undef and the target poison.
define i32 @src(i1 %c, i32 %x) {
  %r = select i1 %c, i32 %x, i32 undef
  ret i32 %r
}

define i32 @tgt(i1 %c, i32 %x) {
  ret i32 %x
}
