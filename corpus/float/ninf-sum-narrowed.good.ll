; expect: correct
; Without `ninf`, the narrow sum may be infinite.
define float @src(float noundef %a, float noundef %b) {
  %x = fpext float %a to double
  %y = fpext float %b to double
  %s = fadd ninf double %x, %y
  %r = fptrunc double %s to float
  ret float %r
}

define float @tgt(float noundef %a, float noundef %b) {
  %r = fadd float %a, %b
  ret float %r
}
