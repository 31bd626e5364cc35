; expect: incorrect
; Wrong: with %lhs = %rhs = +inf, the difference is NaN and src returns true, but tgt gives infinities to an ninf compare.
define i1 @src(half %lhs, half %rhs) {
  %gap = fsub half %lhs, %rhs
  %r = fcmp ninf uge half %gap, 0.0
  ret i1 %r
}

define i1 @tgt(half %lhs, half %rhs) {
  %r = fcmp ninf uge half %lhs, %rhs
  ret i1 %r
}
