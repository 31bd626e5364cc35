; expect: correct
; Negations cancel in a product, and operands commute whichever NaN the result is.
define float @src_product(float %a, float %b) {
  %x = fsub float -0.0, %a
  %y = fsub nsz float 0.0, %b
  %r = fmul float %x, %y
  ret float %r
}
define float @tgt_product(float %a, float %b) {
  %r = fmul float %a, %b
  ret float %r
}

define float @src_commuted(float %a, float %b, float %c) {
  %x = fmul float %a, %b
  %r = fadd float %x, %c
  ret float %r
}
define float @tgt_commuted(float %a, float %b, float %c) {
  %x = fmul float %b, %a
  %r = fadd float %c, %x
  ret float %r
}

define float @src_select(i1 %c, float nofpclass(nan) %a, float %b) {
  %x = fmul float %a, %b
  %r = select i1 %c, float %x, float %a
  ret float %r
}
define float @tgt_select(i1 %c, float nofpclass(nan) %a, float %b) {
  %x = select i1 %c, float %b, float 1.0
  %r = fmul float %a, %x
  ret float %r
}

define float @src_negated(float %a, float %b) {
  %x = fmul float %a, %b
  %r = fsub float -0.0, %x
  ret float %r
}
define float @tgt_negated(float %a, float %b) {
  %x = fneg float %b
  %r = fmul float %a, %x
  ret float %r
}
