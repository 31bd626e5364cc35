; expect: correct
; Right: nnan makes NaN inputs poison and nsz on the select frees the sign of a zero result, so this is minimum.
define float @src(float noundef %x, float noundef %y) {
  %lt = fcmp nnan olt float %x, %y
  %r = select nnan nsz i1 %lt, float %x, float %y
  ret float %r
}

define float @tgt(float noundef %x, float noundef %y) {
  %r = call nnan float @llvm.minimum.f32(float %x, float %y)
  ret float %r
}

declare float @llvm.minimum.f32(float, float)
