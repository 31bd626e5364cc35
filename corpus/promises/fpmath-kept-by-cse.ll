; expect: unknown
; LangRef "fpmath Metadata": the first division may be 2.5 ULP off, and the second may not. So the pair is wrong.

define float @src(float %x, float %y) {
  %a = fdiv float %x, %y, !fpmath !0
  %b = fdiv float %x, %y
  ret float %b
}

define float @tgt(float %x, float %y) {
  %a = fdiv float %x, %y, !fpmath !0
  ret float %a
}

!0 = !{float 2.5}
