; expect: correct
; A NaN is ignored, signalling or not.
; row: intrinsic maxnum
define float @src_select(float %a, float %b) {
  %c = fcmp ogt float %a, %b
  %r = select nnan nsz i1 %c, float %a, float %b
  ret float %r
}
define float @tgt_select(float %a, float %b) {
  %r = call nsz float @llvm.maxnum.f32(float %a, float %b)
  ret float %r
}

define float @src_undef(float %a) {
  %r = call float @llvm.maxnum.f32(float undef, float %a)
  ret float %r
}
define float @tgt_undef(float %a) {
  ret float %a
}
