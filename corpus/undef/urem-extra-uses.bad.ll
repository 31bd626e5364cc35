; expect: incorrect
; Wrong: with %n = undef, the compare can see 0 and the select 255, so tgt can return 255, which src never does.
define i8 @src(i8 %n) {
  %r = urem i8 %n, 255
  ret i8 %r
}

define i8 @tgt(i8 %n) {
  %top = icmp eq i8 %n, 255
  %r = select i1 %top, i8 0, i8 %n
  ret i8 %r
}
