; expect: correct
; An undef operand stands for every NaN, and the result may be each of them as it came, of either sign.
define half @src(half %x) {
  %r = fsub half %x, 0.0
  ret half %r
}
define half @tgt(half %x) {
  ret half %x
}

define half @src_negated(half %x) {
  %r = fsub half -0.0, %x
  ret half %r
}
define half @tgt_negated(half %x) {
  %r = fneg half %x
  ret half %r
}

define half @src_zeros(half %x) {
  %r = fadd nsz half %x, 0.0
  ret half %r
}
define half @tgt_zeros(half %x) {
  ret half %x
}
