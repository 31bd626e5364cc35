; expect: incorrect
; An empty input mode is the output mode, so the subnormal equals zero and the source gives 1.0.
define float @src(float %x) "denormal-fp-math"="preserve-sign," {
  %c = fcmp oeq float 0x36A0000000000000, 0.0
  %r = uitofp i1 %c to float
  ret float %r
}
define float @tgt(float %x) "denormal-fp-math"="preserve-sign," {
  ret float 0.0
}
