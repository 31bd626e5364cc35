; expect: incorrect
; In a strictfp call, nearbyint follows the current rounding mode, which may be upward.
declare double @nearbyint(double)

define double @src() strictfp {
  %r = call double @nearbyint(double 2.5) strictfp
  ret double %r
}

define double @tgt() strictfp {
  ret double 2.0
}
