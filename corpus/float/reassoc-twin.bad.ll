; expect: unknown
; A sum without `reassoc` may not be taken apart, even if an equal one has the flag.
define float @src(float noundef %x, float noundef %y, float noundef %z, ptr %p) {
  %a = fadd reassoc float %x, %y
  store float %a, ptr %p
  %b = fadd float %x, %y
  %c = fadd reassoc float %b, %z
  ret float %c
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z, ptr %p) {
  %a = fadd float %x, %y
  store float %a, ptr %p
  %t = fadd float %y, %z
  %c = fadd float %x, %t
  ret float %c
}
