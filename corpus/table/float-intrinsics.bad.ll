; expect: incorrect

; -0 is not below zero, and still loses its sign.
; row: intrinsic fabs
define half @src_fabs(half noundef %x) {
  %n = fneg half %x
  %r = call half @llvm.fabs.f16(half %n)
  ret half %r
}

define half @tgt_fabs(half noundef %x) {
  %n = fneg half %x
  %c = fcmp olt half %x, 0.0
  %r = select i1 %c, half %n, half %x
  ret half %r
}

; A negative number stays negative.
; row: intrinsic copysign
define half @src_copysign(half noundef %x) {
  %r = call half @llvm.copysign.f16(half %x, half -0.0)
  ret half %r
}

define half @tgt_copysign(half noundef %x) {
  %r = fneg half %x
  ret half %r
}

; The root of -0 is -0.
; row: intrinsic sqrt
define double @src_sqrt() {
  %r = call double @llvm.sqrt.f64(double -0.0)
  ret double %r
}

define double @tgt_sqrt() {
  ret double 0.0
}

; Rounding the product first gives zero.
; row: intrinsic fma
define double @src_fma() {
  %r = call double @llvm.fma.f64(double 0x3FF0000002000000, double 0x3FF0000002000000, double 0xBFF0000004000000)
  ret double %r
}

define double @tgt_fma() {
  ret double 0.0
}

; So it cannot stand for an operation that must be fused.
; row: intrinsic fmuladd
define double @src_fmuladd() {
  %r = call double @llvm.fma.f64(double 0x3FF0000002000000, double 0x3FF0000002000000, double 0xBFF0000004000000)
  ret double %r
}

define double @tgt_fmuladd() {
  %r = call double @llvm.fmuladd.f64(double 0x3FF0000002000000, double 0x3FF0000002000000, double 0xBFF0000004000000)
  ret double %r
}

; The exponent is signed.
; row: intrinsic ldexp
define double @src_ldexp() {
  %r = call double @llvm.ldexp.f64.i32(double 3.0, i32 -1)
  ret double %r
}

define double @tgt_ldexp() {
  ret double 6.0
}

; The fraction is below one, so 8 is not taken as 1 times 2^3.
; row: intrinsic frexp
define i32 @src_frexp() {
  %parts = call { double, i32 } @llvm.frexp.f64.i32(double 8.0)
  %r = extractvalue { double, i32 } %parts, 1
  ret i32 %r
}

define i32 @tgt_frexp() {
  ret i32 3
}

; It does not round toward zero.
; row: intrinsic floor
define double @src_floor() {
  %r = call double @llvm.floor.f64(double -2.5)
  ret double %r
}

define double @tgt_floor() {
  ret double -2.0
}

; It does not round toward zero.
; row: intrinsic ceil
define double @src_ceil() {
  %r = call double @llvm.ceil.f64(double 2.25)
  ret double %r
}

define double @tgt_ceil() {
  ret double 2.0
}

; It does not round downward.
; row: intrinsic trunc
define double @src_trunc() {
  %r = call double @llvm.trunc.f64(double -2.75)
  ret double %r
}

define double @tgt_trunc() {
  ret double -3.0
}

; A tie does not go to the even number.
; row: intrinsic round
define double @src_round() {
  %r = call double @llvm.round.f64(double 2.5)
  ret double %r
}

define double @tgt_round() {
  ret double 2.0
}

; A tie does not go away from zero.
; row: intrinsic roundeven
define double @src_roundeven() {
  %r = call double @llvm.roundeven.f64(double 2.5)
  ret double %r
}

define double @tgt_roundeven() {
  ret double 3.0
}

; A tie does not go away from zero.
; row: intrinsic lrint
define i32 @src_lrint() {
  %r = call i32 @llvm.lrint.i32.f64(double 2.5)
  ret i32 %r
}

define i32 @tgt_lrint() {
  ret i32 3
}

; A tie does not go to the even number.
; row: intrinsic lround
define i32 @src_lround() {
  %r = call i32 @llvm.lround.i32.f64(double 2.5)
  ret i32 %r
}

define i32 @tgt_lround() {
  ret i32 2
}

; Any number to the power zero is one.
; row: intrinsic powi
define double @src_powi() {
  %r = call double @llvm.powi.f64.i32(double 3.0, i32 0)
  ret double %r
}

define double @tgt_powi() {
  ret double 0.0
}

; It is not passed on.
; row: intrinsic minnum
define double @src_minnum() {
  %r = call double @llvm.minnum.f64(double 0x7FF8000000000000, double 1.0)
  ret double %r
}

define double @tgt_minnum() {
  ret double 0x7FF8000000000000
}

; A NaN is passed on.
; row: intrinsic minimum
define double @src_minimum() {
  %r = call double @llvm.minimum.f64(double 0x7FF8000000000000, double 1.0)
  ret double %r
}

define double @tgt_minimum() {
  ret double 1.0
}

; A NaN is passed on.
; row: intrinsic maximum
define double @src_maximum() {
  %r = call double @llvm.maximum.f64(double 0x7FF8000000000000, double 1.0)
  ret double %r
}

define double @tgt_maximum() {
  ret double 1.0
}

; -0 is below +0.
; row: intrinsic minimumnum
define double @src_minimumnum() {
  %r = call double @llvm.minimumnum.f64(double 0.0, double -0.0)
  ret double %r
}

define double @tgt_minimumnum() {
  ret double 0.0
}

; +0 is above -0.
; row: intrinsic maximumnum
define double @src_maximumnum() {
  %r = call double @llvm.maximumnum.f64(double -0.0, double 0.0)
  ret double %r
}

define double @tgt_maximumnum() {
  ret double -0.0
}

; It keeps its sign.
; row: intrinsic sin
define double @src_sin() {
  %r = call double @llvm.sin.f64(double -0.0)
  ret double %r
}

define double @tgt_sin() {
  ret double 0.0
}

; A plain conversion gives poison.
; row: intrinsic fptosi.sat
define i8 @src_fptosi_sat() {
  %r = call i8 @llvm.fptosi.sat.i8.f64(double 300.0)
  ret i8 %r
}

define i8 @tgt_fptosi_sat() {
  %r = fptosi double 300.0 to i8
  ret i8 %r
}

; A plain conversion gives poison.
; row: intrinsic fptoui.sat
define i8 @src_fptoui_sat() {
  %r = call i8 @llvm.fptoui.sat.i8.f64(double -3.0)
  ret i8 %r
}

define i8 @tgt_fptoui_sat() {
  %r = fptoui double -3.0 to i8
  ret i8 %r
}

; It keeps its sign.
; row: intrinsic canonicalize
define double @src_canonicalize() {
  %r = call double @llvm.canonicalize.f64(double -0.0)
  ret double %r
}

define double @tgt_canonicalize() {
  ret double 0.0
}

; The mask 64 names only +0, and the comparison holds of -0 too.
; row: intrinsic is.fpclass
define i1 @src_is_fpclass(half noundef %x) {
  %r = call i1 @llvm.is.fpclass.f16(half %x, i32 64)
  ret i1 %r
}

define i1 @tgt_is_fpclass(half noundef %x) {
  %r = fcmp oeq half %x, 0.0
  ret i1 %r
}

; They are not those of a bfloat.
; row: intrinsic convert.to.fp16
define i16 @src_convert_to_fp16() {
  %r = call i16 @llvm.convert.to.fp16.f32(float 1.0)
  ret i16 %r
}

define i16 @tgt_convert_to_fp16() {
  ret i16 16256
}

; It is not converted as an integer.
; row: intrinsic convert.from.fp16
define float @src_convert_from_fp16() {
  %r = call float @llvm.convert.from.fp16.f32(i16 15360)
  ret float %r
}

define float @tgt_convert_from_fp16() {
  ret float 15360.0
}
