; expect: incorrect

; A subnormal operand must be taken as zero, so it is not unequal to zero.
; row: string attribute denormal-fp-math
define i1 @src_denormal_fp_math() "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq double 0x0000000000000001, 0.0
  ret i1 %r
}

define i1 @tgt_denormal_fp_math() "denormal-fp-math"="ieee,preserve-sign" {
  ret i1 false
}

; The float is taken as zero, whatever the general mode is.
; row: string attribute denormal-fp-math-f32
define i1 @src_denormal_fp_math_f32() "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="ieee,preserve-sign" {
  %r = fcmp oeq float 0x36A0000000000000, 0.0
  ret i1 %r
}

define i1 @tgt_denormal_fp_math_f32() "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="ieee,preserve-sign" {
  ret i1 false
}

; With the value "false" the sign matters, and -0 + 0 is +0.
; row: string attribute no-signed-zeros-fp-math
define half @src_no_signed_zeros_fp_math(half noundef %x) "no-signed-zeros-fp-math"="false" {
  %r = fadd half %x, 0.0
  ret half %r
}

define half @tgt_no_signed_zeros_fp_math(half noundef %x) "no-signed-zeros-fp-math"="false" {
  ret half %x
}
