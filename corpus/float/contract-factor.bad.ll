; expect: unknown
; `contract` does not allow factoring: for -0 the source gives -0, and the target +0.
define float @src(float noundef %x) {
  %m = fmul contract float %x, 3.0
  %r = fadd contract float %m, %x
  ret float %r
}

define float @tgt(float noundef %x) {
  %r = call float @llvm.fma.f32(float %x, float 4.0, float 0.0)
  ret float %r
}
