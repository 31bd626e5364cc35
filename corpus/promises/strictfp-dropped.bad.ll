; expect: incorrect
; LangRef "strictfp", "Floating-Point Environment": the source may run in any rounding mode, and the target assumes the
; default one.
declare double @rint(double)

define double @src(double %x) strictfp {
  %r = call double @rint(double %x) strictfp
  ret double %r
}

define double @tgt(double %x) {
  %r = call double @rint(double %x)
  ret double %r
}
