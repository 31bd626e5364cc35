; expect: incorrect
; Without the flags, the same rewritings round differently.
define float @src_regroup(float %a, float %b, float %c) {
  %x = fadd float %a, %b
  %r = fadd float %x, %c
  ret float %r
}
define float @tgt_regroup(float %a, float %b, float %c) {
  %x = fadd float %b, %c
  %r = fadd float %a, %x
  ret float %r
}

define float @src_third(float %a) {
  %r = fdiv float %a, 3.0
  ret float %r
}
define float @tgt_third(float %a) {
  %r = fmul float %a, 0x3FD5555560000000
  ret float %r
}

define float @src_fused(float %a, float %b, float %c) {
  %x = fmul float %a, %b
  %r = fadd float %c, %x
  ret float %r
}
define float @tgt_fused(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}
