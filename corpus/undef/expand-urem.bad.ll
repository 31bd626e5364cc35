; expect: incorrect
; Wrong: x is used twice unfrozen: for x=undef, y=1 src returns 0 and tgt can return any value.
define i32 @src(i32 %x, i32 %y) {
  %r = urem i32 %x, %y
  ret i32 %r
}

define i32 @tgt(i32 %x, i32 %y) {
  %y.fr = freeze i32 %y
  %q = udiv i32 %x, %y.fr
  %m = mul i32 %q, %y.fr
  %r = sub i32 %x, %m
  ret i32 %r
}
