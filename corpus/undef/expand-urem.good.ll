; expect: correct
; Right: both operands are frozen before x urem y is expanded to x - (x/y)*y.
define i32 @src(i32 %x, i32 %y) {
  %r = urem i32 %x, %y
  ret i32 %r
}

define i32 @tgt(i32 %x, i32 %y) {
  %x.fr = freeze i32 %x
  %y.fr = freeze i32 %y
  %q = udiv i32 %x.fr, %y.fr
  %m = mul i32 %q, %y.fr
  %r = sub i32 %x.fr, %m
  ret i32 %r
}
