; expect: correct
; Right: with nsz on the add, x*y + 0.0 may lose the sign of a zero, so the add can go.
define double @src(double noundef %x, double noundef %y) {
  %m = fmul double %x, %y
  %r = fadd nsz double %m, 0.0
  ret double %r
}

define double @tgt(double noundef %x, double noundef %y) {
  %m = fmul double %x, %y
  ret double %m
}
