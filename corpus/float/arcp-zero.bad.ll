; expect: unknown
; `arcp` allows `0 * (1 / y)`, which is zero for an infinite `y`, while `0 * y` is a NaN.
define float @src(float noundef %y) {
  %r = fdiv arcp float 0.0, %y
  ret float %r
}

define float @tgt(float noundef %y) {
  %r = fmul float 0.0, %y
  ret float %r
}
