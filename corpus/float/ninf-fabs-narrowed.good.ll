; expect: correct
; Right: rounding is symmetric in sign, ninf is dropped, and src may give a NaN of either sign.
declare float @llvm.fabs.f32(float)
declare half @llvm.fabs.f16(half)

define half @src(float %wide) {
  %mag = call ninf float @llvm.fabs.f32(float %wide)
  %r = fptrunc float %mag to half
  ret half %r
}

define half @tgt(float %wide) {
  %narrow = fptrunc float %wide to half
  %r = call half @llvm.fabs.f16(half %narrow)
  ret half %r
}
