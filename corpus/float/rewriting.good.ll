; expect: correct
; What reassoc, arcp and contract allow, also when arguments are undef.
define float @src_factor(float %a, float %b, float %c) {
  %x = fmul fast float %a, %b
  %y = fmul fast float %a, %c
  %r = fadd fast float %x, %y
  ret float %r
}
define float @tgt_factor(float %a, float %b, float %c) {
  %s = fadd fast float %c, %b
  %r = fmul fast float %s, %a
  ret float %r
}

define float @src_constants(float %a) {
  %x = fmul reassoc float %a, 0x3FB99999A0000000
  %r = fmul reassoc float %x, 3.0
  ret float %r
}
define float @tgt_constants(float %a) {
  %r = fmul reassoc float %a, 0x3FD3333340000000
  ret float %r
}

define float @src_cancel(float %a, float %b) {
  %x = fadd reassoc nnan float %a, %b
  %r = fsub reassoc nnan float %x, %b
  ret float %r
}
define float @tgt_cancel(float %a, float %b) {
  ret float %a
}

define float @src_flags_dropped(float %a, float %b, float %c) {
  %x = fadd reassoc float %a, %b
  %r = fadd reassoc float %x, %c
  ret float %r
}
define float @tgt_flags_dropped(float %a, float %b, float %c) {
  %x = fadd float %b, %c
  %r = fadd float %a, %x
  ret float %r
}

define float @src_reciprocal(float %a, float %b) {
  %r = fdiv arcp float %a, %b
  ret float %r
}
define float @tgt_reciprocal(float %a, float %b) {
  %x = fdiv arcp float 1.0, %b
  %r = fmul arcp float %a, %x
  ret float %r
}

define float @src_third(float %a) {
  %r = fdiv arcp float %a, 3.0
  ret float %r
}
define float @tgt_third(float %a) {
  %r = fmul arcp float %a, 0x3FD5555560000000
  ret float %r
}

define float @src_fused(float %a, float %b, float %c) {
  %x = fmul contract float %a, %b
  %r = fadd contract float %c, %x
  ret float %r
}
define float @tgt_fused(float %a, float %b, float %c) {
  %r = call contract float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

define float @src_reduction(<2 x float> %v, float %a) {
  %x = extractelement <2 x float> %v, i32 0
  %y = extractelement <2 x float> %v, i32 1
  %s = fadd reassoc float %x, %y
  %r = fadd reassoc float %s, %a
  ret float %r
}
define float @tgt_reduction(<2 x float> %v, float %a) {
  %r = call reassoc float @llvm.vector.reduce.fadd.v2f32(float %a, <2 x float> %v)
  ret float %r
}
