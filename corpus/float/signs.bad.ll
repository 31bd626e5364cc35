; expect: incorrect
; A zero has the wrong sign, and a product may give a NaN other than its operand.
define float @src_product(float %a, float %b) {
  %y = fsub float 0.0, %b
  %r = fmul float %a, %y
  ret float %r
}
define float @tgt_product(float %a, float %b) {
  %y = fneg float %b
  %r = fmul float %a, %y
  ret float %r
}

define float @src_select(i1 %c, float %a, float %b) {
  %x = fmul float %a, %b
  %r = select i1 %c, float %x, float %a
  ret float %r
}
define float @tgt_select(i1 %c, float %a, float %b) {
  %x = select i1 %c, float %b, float 1.0
  %r = fmul float %a, %x
  ret float %r
}
