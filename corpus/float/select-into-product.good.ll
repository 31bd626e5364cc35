; expect: correct
; With nnan on the select, multiplying by one returns every other value as it is.
define double @src(double %x, double %scale, i1 %skip) {
  %m = fmul double %x, %scale
  %r = select nnan i1 %skip, double %x, double %m
  ret double %r
}

define double @tgt(double %x, double %scale, i1 %skip) {
  %k = select i1 %skip, double 1.0, double %scale
  %r = fmul double %x, %k
  ret double %r
}
