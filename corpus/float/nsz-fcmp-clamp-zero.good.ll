; expect: correct
; Right: the two zeros compare equal, so the inverted compare against -0.0 picks the same arm.
define double @src(double noundef %level) {
  %under = fcmp nsz olt double %level, 0.0
  %r = select i1 %under, double -0.0, double %level
  ret double %r
}

define double @tgt(double noundef %level) {
  %keep = fcmp uge double %level, -0.0
  %r = select i1 %keep, double %level, double -0.0
  ret double %r
}
