; expect: incorrect
; Two operations round twice at the narrow type, and the constant is not a float.
define float @src_two_sums(float %a, float %b) {
  %x = fpext float %a to double
  %y = fpext float %b to double
  %s = fadd double %x, %y
  %d = fsub double %s, %y
  %r = fptrunc double %d to float
  ret float %r
}
define float @tgt_two_sums(float %a, float %b) {
  %s = fadd float %a, %b
  %r = fsub float %s, %b
  ret float %r
}

define i1 @src_compare(float %a) {
  %x = fpext float %a to double
  %r = fcmp ole double %x, 0.1
  ret i1 %r
}
define i1 @tgt_compare(float %a) {
  %r = fcmp ole float %a, 0x3FB99999A0000000
  ret i1 %r
}
