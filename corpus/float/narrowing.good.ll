; expect: correct
; Operations on widened values that can be done at the narrow type.
define float @src_sum(float %a, float %b) {
  %x = fpext float %a to double
  %y = fpext float %b to double
  %s = fadd double %x, %y
  %r = fptrunc double %s to float
  ret float %r
}
define float @tgt_sum(float %a, float %b) {
  %r = fadd float %a, %b
  ret float %r
}

define i32 @src_floor(float %a) {
  %x = fpext float %a to double
  %y = call double @llvm.floor.f64(double %x)
  %r = fptosi double %y to i32
  ret i32 %r
}
define i32 @tgt_floor(float %a) {
  %y = call float @llvm.floor.f32(float %a)
  %r = fptosi float %y to i32
  ret i32 %r
}

define i1 @src_compare(float %a) {
  %x = fpext float %a to double
  %r = fcmp olt double %x, 0.5
  ret i1 %r
}
define i1 @tgt_compare(float %a) {
  %r = fcmp olt float %a, 0.5
  ret i1 %r
}

define half @src_fabs(float %a) {
  %x = call ninf float @llvm.fabs.f32(float %a)
  %r = fptrunc float %x to half
  ret half %r
}
define half @tgt_fabs(float %a) {
  %x = fptrunc float %a to half
  %r = call half @llvm.fabs.f16(half %x)
  ret half %r
}
