; expect: incorrect
; Wrong: without nsz, x=-0.0, y=+0.0 makes src return +0.0 and tgt return -0.0.
define float @src(float noundef %x, float noundef %y) {
  %lt = fcmp nnan olt float %x, %y
  %r = select nnan i1 %lt, float %x, float %y
  ret float %r
}

define float @tgt(float noundef %x, float noundef %y) {
  %r = call nnan float @llvm.minimum.f32(float %x, float %y)
  ret float %r
}

declare float @llvm.minimum.f32(float, float)
