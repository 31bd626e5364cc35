; expect: correct
; Right: 1/8 is exact, so x / 8 and x * 0.125 round the same real number.
define double @src(double noundef %x) {
  %r = fdiv double %x, 8.0
  ret double %r
}

define double @tgt(double noundef %x) {
  %r = fmul double %x, 0.125
  ret double %r
}
