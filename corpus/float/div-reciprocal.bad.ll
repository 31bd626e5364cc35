; expect: incorrect
; Wrong: 1/10 is inexact: for x=3.0 src returns 0.3 and tgt returns 0.30000000000000004.
define double @src(double noundef %x) {
  %r = fdiv double %x, 10.0
  ret double %r
}

define double @tgt(double noundef %x) {
  %r = fmul double %x, 0x3FB999999999999A
  ret double %r
}
