; expect: correct

; A subnormal operand is taken as zero.
; row: string attribute denormal-fp-math
define i1 @src_denormal_fp_math() "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq double 0x0000000000000001, 0.0
  ret i1 %r
}

define i1 @tgt_denormal_fp_math() "denormal-fp-math"="ieee,preserve-sign" {
  ret i1 true
}

; For a float, this mode overrides the general one.
; row: string attribute denormal-fp-math-f32
define i1 @src_denormal_fp_math_f32() "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="ieee,preserve-sign" {
  %r = fcmp oeq float 0x36A0000000000000, 0.0
  ret i1 %r
}

define i1 @tgt_denormal_fp_math_f32() "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="ieee,preserve-sign" {
  ret i1 true
}

; The sign of a zero does not matter, so adding +0 changes nothing.
; row: string attribute no-signed-zeros-fp-math
define half @src_no_signed_zeros_fp_math(half noundef %x) "no-signed-zeros-fp-math"="true" {
  %r = fadd half %x, 0.0
  ret half %r
}

define half @tgt_no_signed_zeros_fp_math(half noundef %x) "no-signed-zeros-fp-math"="true" {
  ret half %x
}
