; expect: correct

; The sign of the operand does not matter.
; row: intrinsic fabs
define half @src_fabs(half noundef %x) {
  %n = fneg half %x
  %r = call half @llvm.fabs.f16(half %n)
  ret half %r
}

define half @tgt_fabs(half noundef %x) {
  %r = call half @llvm.fabs.f16(half %x)
  ret half %r
}

; The sign is that of the second operand, be that a zero.
; row: intrinsic copysign
define half @src_copysign(half noundef %x) {
  %r = call half @llvm.copysign.f16(half %x, half -0.0)
  ret half %r
}

define half @tgt_copysign(half noundef %x) {
  %a = call half @llvm.fabs.f16(half %x)
  %r = fneg half %a
  ret half %r
}

; The root is exact here.
; row: intrinsic sqrt
define double @src_sqrt() {
  %r = call double @llvm.sqrt.f64(double 2.25)
  ret double %r
}

define double @tgt_sqrt() {
  ret double 1.5
}

; (1 + 2^-27)^2 - (1 + 2^-26) is rounded once, and gives 2^-54.
; row: intrinsic fma
define double @src_fma() {
  %r = call double @llvm.fma.f64(double 0x3FF0000002000000, double 0x3FF0000002000000, double 0xBFF0000004000000)
  ret double %r
}

define double @tgt_fma() {
  ret double 0x3C90000000000000
}

; The product may be rounded first, which loses 2^-54.
; row: intrinsic fmuladd
define double @src_fmuladd() {
  %r = call double @llvm.fmuladd.f64(double 0x3FF0000002000000, double 0x3FF0000002000000, double 0xBFF0000004000000)
  ret double %r
}

define double @tgt_fmuladd() {
  ret double 0.0
}

; The number is scaled by a power of two.
; row: intrinsic ldexp
define double @src_ldexp() {
  %r = call double @llvm.ldexp.f64.i32(double 3.0, i32 -1)
  ret double %r
}

define double @tgt_ldexp() {
  ret double 1.5
}

; 8 is 0.5 times 2^4.
; row: intrinsic frexp
define i32 @src_frexp() {
  %parts = call { double, i32 } @llvm.frexp.f64.i32(double 8.0)
  %r = extractvalue { double, i32 } %parts, 1
  ret i32 %r
}

define i32 @tgt_frexp() {
  ret i32 4
}

; It rounds downward.
; row: intrinsic floor
define double @src_floor() {
  %r = call double @llvm.floor.f64(double -2.5)
  ret double %r
}

define double @tgt_floor() {
  ret double -3.0
}

; It rounds upward.
; row: intrinsic ceil
define double @src_ceil() {
  %r = call double @llvm.ceil.f64(double 2.25)
  ret double %r
}

define double @tgt_ceil() {
  ret double 3.0
}

; It rounds toward zero.
; row: intrinsic trunc
define double @src_trunc() {
  %r = call double @llvm.trunc.f64(double -2.75)
  ret double %r
}

define double @tgt_trunc() {
  ret double -2.0
}

; A tie goes away from zero.
; row: intrinsic round
define double @src_round() {
  %r = call double @llvm.round.f64(double 2.5)
  ret double %r
}

define double @tgt_round() {
  ret double 3.0
}

; A tie goes to the even number.
; row: intrinsic roundeven
define double @src_roundeven() {
  %r = call double @llvm.roundeven.f64(double 2.5)
  ret double %r
}

define double @tgt_roundeven() {
  ret double 2.0
}

; A tie goes to the even number.
; row: intrinsic lrint
define i32 @src_lrint() {
  %r = call i32 @llvm.lrint.i32.f64(double 2.5)
  ret i32 %r
}

define i32 @tgt_lrint() {
  ret i32 2
}

; A tie goes away from zero.
; row: intrinsic lround
define i32 @src_lround() {
  %r = call i32 @llvm.lround.i32.f64(double 2.5)
  ret i32 %r
}

define i32 @tgt_lround() {
  ret i32 3
}

; A square is one multiplication.
; row: intrinsic powi
define double @src_powi() {
  %r = call double @llvm.powi.f64.i32(double 3.0, i32 2)
  ret double %r
}

define double @tgt_powi() {
  ret double 9.0
}

; A quiet NaN is ignored.
; row: intrinsic minnum
define double @src_minnum() {
  %r = call double @llvm.minnum.f64(double 0x7FF8000000000000, double 1.0)
  ret double %r
}

define double @tgt_minnum() {
  ret double 1.0
}

; -0 is below +0.
; row: intrinsic minimum
define double @src_minimum() {
  %r = call double @llvm.minimum.f64(double 0.0, double -0.0)
  ret double %r
}

define double @tgt_minimum() {
  ret double -0.0
}

; +0 is above -0.
; row: intrinsic maximum
define double @src_maximum() {
  %r = call double @llvm.maximum.f64(double -0.0, double 0.0)
  ret double %r
}

define double @tgt_maximum() {
  ret double 0.0
}

; Even a signalling NaN is ignored.
; row: intrinsic minimumnum
define double @src_minimumnum() {
  %r = call double @llvm.minimumnum.f64(double 0x7FF4000000000000, double 1.0)
  ret double %r
}

define double @tgt_minimumnum() {
  ret double 1.0
}

; Even a signalling NaN is ignored.
; row: intrinsic maximumnum
define double @src_maximumnum() {
  %r = call double @llvm.maximumnum.f64(double 0x7FF4000000000000, double 1.0)
  ret double %r
}

define double @tgt_maximumnum() {
  ret double 1.0
}

; The sine of a zero is that zero.
; row: intrinsic sin
define double @src_sin() {
  %r = call double @llvm.sin.f64(double -0.0)
  ret double %r
}

define double @tgt_sin() {
  ret double -0.0
}

; A number that is too large gives the greatest.
; row: intrinsic fptosi.sat
define i8 @src_fptosi_sat() {
  %r = call i8 @llvm.fptosi.sat.i8.f64(double 300.0)
  ret i8 %r
}

define i8 @tgt_fptosi_sat() {
  ret i8 127
}

; A negative number gives zero.
; row: intrinsic fptoui.sat
define i8 @src_fptoui_sat() {
  %r = call i8 @llvm.fptoui.sat.i8.f64(double -3.0)
  ret i8 %r
}

define i8 @tgt_fptoui_sat() {
  ret i8 0
}

; A zero is canonical.
; row: intrinsic canonicalize
define double @src_canonicalize() {
  %r = call double @llvm.canonicalize.f64(double -0.0)
  ret double %r
}

define double @tgt_canonicalize() {
  ret double -0.0
}

; The mask 3 names both kinds of NaN.
; row: intrinsic is.fpclass
define i1 @src_is_fpclass(half noundef %x) {
  %r = call i1 @llvm.is.fpclass.f16(half %x, i32 3)
  ret i1 %r
}

define i1 @tgt_is_fpclass(half noundef %x) {
  %r = fcmp uno half %x, 0.0
  ret i1 %r
}

; The result is the bits of a half.
; row: intrinsic convert.to.fp16
define i16 @src_convert_to_fp16() {
  %r = call i16 @llvm.convert.to.fp16.f32(float 1.0)
  ret i16 %r
}

define i16 @tgt_convert_to_fp16() {
  ret i16 15360
}

; The operand is the bits of a half.
; row: intrinsic convert.from.fp16
define float @src_convert_from_fp16() {
  %r = call float @llvm.convert.from.fp16.f32(i16 15360)
  ret float %r
}

define float @tgt_convert_from_fp16() {
  ret float 1.0
}

; The result is the operand.
; row: intrinsic arithmetic.fence
define half @src_arithmetic_fence(half noundef %x) {
  %r = call half @llvm.arithmetic.fence.f16(half %x)
  ret half %r
}

define half @tgt_arithmetic_fence(half noundef %x) {
  ret half %x
}
