; llrefine passes fabs-of-nsz.ll --passes=instcombine --opt opt-22
;
; InstCombine takes a square to have no sign, and drops the `fabs`. LangRef "Fast-Math Flags": with `nsz` the square of
; zero may be -0.0. The `fabs` has no such flag, so the source returns +0.0.
define float @square(float noundef %x) {
  %square = fmul nnan nsz float %x, %x
  %r = call float @llvm.fabs.f32(float %square)
  ret float %r
}
