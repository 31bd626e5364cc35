; expect: incorrect
; The sum is finite in double, and infinite in float. The source's NaN payloads must not hide that.
define float @src(float noundef %a, float noundef %b) {
  %x = fpext float %a to double
  %y = fpext float %b to double
  %s = fadd ninf double %x, %y
  %r = fptrunc double %s to float
  ret float %r
}

define float @tgt(float noundef %a, float noundef %b) {
  %r = fadd ninf float %a, %b
  ret float %r
}
