; expect: incorrect
; `nnan` on a call makes a NaN poison, also when the callee's body is known.
define internal float @f(float %x) {
  ret float %x
}

define float @src(float %x) {
  ret float %x
}

define float @tgt(float %x) {
  %r = call nnan float @f(float %x)
  ret float %r
}
