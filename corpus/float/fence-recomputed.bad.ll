; expect: unknown
; A fence still holds after the sum behind it is computed again.
define float @src(float noundef %x, float noundef %y, float noundef %z, ptr %p) {
  %a = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence.f32(float %a)
  %b = fadd reassoc float %x, %y
  store float %b, ptr %p
  %c = fadd reassoc float %f, %z
  ret float %c
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z, ptr %p) {
  %b = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence.f32(float %b)
  store float %f, ptr %p
  %t = fadd reassoc float %y, %z
  %c = fadd reassoc float %x, %t
  ret float %c
}
