; expect: incorrect
; Wrong: with %level = +0.0, src returns +0.0 and tgt -0.0; nsz on the compare says nothing about the select.
define double @src(double noundef %level) {
  %under = fcmp nsz olt double %level, 0.0
  %r = select i1 %under, double -0.0, double %level
  ret double %r
}

define double @tgt(double noundef %level) {
  %under = fcmp nsz ole double %level, -0.0
  %r = select i1 %under, double -0.0, double %level
  ret double %r
}
