; expect: incorrect
; Wrong: nnan does not cover signed zero: for x=-1.0, y=0.0 src returns +0.0 and tgt returns -0.0.
define double @src(double noundef %x, double noundef %y) {
  %m = fmul double %x, %y
  %r = fadd nnan double %m, 0.0
  ret double %r
}

define double @tgt(double noundef %x, double noundef %y) {
  %m = fmul double %x, %y
  ret double %m
}
