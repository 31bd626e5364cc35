; expect: incorrect
; Wrong: with %wide = 100000.0, src returns +inf but tgt gives that infinity to an ninf fabs and returns poison.
declare float @llvm.fabs.f32(float)
declare half @llvm.fabs.f16(half)

define half @src(float %wide) {
  %mag = call ninf float @llvm.fabs.f32(float %wide)
  %r = fptrunc float %mag to half
  ret half %r
}

define half @tgt(float %wide) {
  %narrow = fptrunc float %wide to half
  %r = call ninf half @llvm.fabs.f16(half %narrow)
  ret half %r
}
