; expect: incorrect
; When b alone is a NaN, src gives it and tgt gives a.
; row: intrinsic maxnum
define float @src(float %a, float %b) {
  %c = fcmp ogt float %a, %b
  %r = select nsz i1 %c, float %a, float %b
  ret float %r
}
define float @tgt(float %a, float %b) {
  %r = call nsz float @llvm.maxnum.f32(float %a, float %b)
  ret float %r
}
