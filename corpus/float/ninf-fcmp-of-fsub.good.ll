; expect: correct
; Right: a - b is unordered or >= 0 exactly when a is unordered or >= b, and ninf is dropped.
define i1 @src(half %lhs, half %rhs) {
  %gap = fsub half %lhs, %rhs
  %r = fcmp ninf uge half %gap, 0.0
  ret i1 %r
}

define i1 @tgt(half %lhs, half %rhs) {
  %r = fcmp uge half %lhs, %rhs
  ret i1 %r
}
