; llrefine passes narrowed-ninf.ll --passes=instcombine --opt opt-22
;
; InstCombine does the sum in `float`, and keeps its `ninf`. Two large floats have a finite sum in `double`, which the
; source rounds to infinity. LangRef "Fast-Math Flags": with `ninf`, a result that would be infinite is poison.
define float @sum(float noundef %a, float noundef %b) {
  %x = fpext float %a to double
  %y = fpext float %b to double
  %s = fadd ninf double %x, %y
  %r = fptrunc double %s to float
  ret float %r
}
