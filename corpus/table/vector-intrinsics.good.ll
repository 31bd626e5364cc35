; expect: correct

; The lanes are added.
; row: intrinsic vector.reduce.add
define i8 @src_vector_reduce_add(<2 x i8> noundef %v) {
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @tgt_vector_reduce_add(<2 x i8> noundef %v) {
  %x = extractelement <2 x i8> %v, i32 0
  %y = extractelement <2 x i8> %v, i32 1
  %r = add i8 %x, %y
  ret i8 %r
}

; The lanes are multiplied.
; row: intrinsic vector.reduce.mul
define i8 @src_vector_reduce_mul(<2 x i8> noundef %v) {
  %r = call i8 @llvm.vector.reduce.mul.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @tgt_vector_reduce_mul(<2 x i8> noundef %v) {
  %x = extractelement <2 x i8> %v, i32 0
  %y = extractelement <2 x i8> %v, i32 1
  %r = mul i8 %x, %y
  ret i8 %r
}

; The lanes are joined by and.
; row: intrinsic vector.reduce.and
define i8 @src_vector_reduce_and(<2 x i8> noundef %v) {
  %r = call i8 @llvm.vector.reduce.and.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @tgt_vector_reduce_and(<2 x i8> noundef %v) {
  %x = extractelement <2 x i8> %v, i32 0
  %y = extractelement <2 x i8> %v, i32 1
  %r = and i8 %x, %y
  ret i8 %r
}

; The lanes are joined by or.
; row: intrinsic vector.reduce.or
define i8 @src_vector_reduce_or(<2 x i8> noundef %v) {
  %r = call i8 @llvm.vector.reduce.or.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @tgt_vector_reduce_or(<2 x i8> noundef %v) {
  %x = extractelement <2 x i8> %v, i32 0
  %y = extractelement <2 x i8> %v, i32 1
  %r = or i8 %x, %y
  ret i8 %r
}

; The lanes are joined by xor.
; row: intrinsic vector.reduce.xor
define i8 @src_vector_reduce_xor(<2 x i8> noundef %v) {
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @tgt_vector_reduce_xor(<2 x i8> noundef %v) {
  %x = extractelement <2 x i8> %v, i32 0
  %y = extractelement <2 x i8> %v, i32 1
  %r = xor i8 %x, %y
  ret i8 %r
}

; The lanes are compared as signed numbers.
; row: intrinsic vector.reduce.smax
define i8 @src_vector_reduce_smax(<2 x i8> noundef %v) {
  %r = call i8 @llvm.vector.reduce.smax.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @tgt_vector_reduce_smax(<2 x i8> noundef %v) {
  %x = extractelement <2 x i8> %v, i32 0
  %y = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  ret i8 %r
}

; The lanes are compared as signed numbers.
; row: intrinsic vector.reduce.smin
define i8 @src_vector_reduce_smin(<2 x i8> noundef %v) {
  %r = call i8 @llvm.vector.reduce.smin.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @tgt_vector_reduce_smin(<2 x i8> noundef %v) {
  %x = extractelement <2 x i8> %v, i32 0
  %y = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.smin.i8(i8 %x, i8 %y)
  ret i8 %r
}

; The lanes are compared as unsigned numbers.
; row: intrinsic vector.reduce.umax
define i8 @src_vector_reduce_umax(<2 x i8> noundef %v) {
  %r = call i8 @llvm.vector.reduce.umax.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @tgt_vector_reduce_umax(<2 x i8> noundef %v) {
  %x = extractelement <2 x i8> %v, i32 0
  %y = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  ret i8 %r
}

; The lanes are compared as unsigned numbers.
; row: intrinsic vector.reduce.umin
define i8 @src_vector_reduce_umin(<2 x i8> noundef %v) {
  %r = call i8 @llvm.vector.reduce.umin.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @tgt_vector_reduce_umin(<2 x i8> noundef %v) {
  %x = extractelement <2 x i8> %v, i32 0
  %y = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  ret i8 %r
}

; The sum runs in order from the start value, which the first lane swallows.
; row: intrinsic vector.reduce.fadd
define double @src_vector_reduce_fadd() {
  %r = call double @llvm.vector.reduce.fadd.v2f64(double 1.0, <2 x double> <double 1.0e+20, double -1.0e+20>)
  ret double %r
}

define double @tgt_vector_reduce_fadd() {
  ret double 0.0
}

; The start value is a factor too.
; row: intrinsic vector.reduce.fmul
define double @src_vector_reduce_fmul() {
  %r = call double @llvm.vector.reduce.fmul.v2f64(double 2.0, <2 x double> <double 3.0, double 4.0>)
  ret double %r
}

define double @tgt_vector_reduce_fmul() {
  ret double 24.0
}

; A quiet NaN is ignored.
; row: intrinsic vector.reduce.fmax
define double @src_vector_reduce_fmax() {
  %r = call double @llvm.vector.reduce.fmax.v2f64(<2 x double> <double 0x7FF8000000000000, double 1.0>)
  ret double %r
}

define double @tgt_vector_reduce_fmax() {
  ret double 1.0
}

; A quiet NaN is ignored.
; row: intrinsic vector.reduce.fmin
define double @src_vector_reduce_fmin() {
  %r = call double @llvm.vector.reduce.fmin.v2f64(<2 x double> <double 0x7FF8000000000000, double 1.0>)
  ret double %r
}

define double @tgt_vector_reduce_fmin() {
  ret double 1.0
}

; +0 is above -0.
; row: intrinsic vector.reduce.fmaximum
define double @src_vector_reduce_fmaximum() {
  %r = call double @llvm.vector.reduce.fmaximum.v2f64(<2 x double> <double -0.0, double 0.0>)
  ret double %r
}

define double @tgt_vector_reduce_fmaximum() {
  ret double 0.0
}

; -0 is below +0.
; row: intrinsic vector.reduce.fminimum
define double @src_vector_reduce_fminimum() {
  %r = call double @llvm.vector.reduce.fminimum.v2f64(<2 x double> <double 0.0, double -0.0>)
  ret double %r
}

define double @tgt_vector_reduce_fminimum() {
  ret double -0.0
}

; The index is that of the first lane taken.
; row: intrinsic vector.extract
define <2 x i8> @src_vector_extract(<4 x i8> %v) {
  %r = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 2)
  ret <2 x i8> %r
}

define <2 x i8> @tgt_vector_extract(<4 x i8> %v) {
  %r = shufflevector <4 x i8> %v, <4 x i8> poison, <2 x i32> <i32 2, i32 3>
  ret <2 x i8> %r
}

; The index is that of the first lane replaced.
; row: intrinsic vector.insert
define <4 x i8> @src_vector_insert(<4 x i8> %v) {
  %r = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> %v, <2 x i8> zeroinitializer, i64 2)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_vector_insert(<4 x i8> %v) {
  %r = shufflevector <4 x i8> %v, <4 x i8> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 4, i32 5>
  ret <4 x i8> %r
}

; The last lane comes first.
; row: intrinsic vector.reverse
define <4 x i8> @src_vector_reverse(<4 x i8> %v) {
  %r = call <4 x i8> @llvm.vector.reverse.v4i8(<4 x i8> %v)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_vector_reverse(<4 x i8> %v) {
  %r = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i8> %r
}

; One lane of the second vector comes in.
; row: intrinsic vector.splice.left
define <4 x i8> @src_vector_splice_left(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.splice.left.v4i8(<4 x i8> %v, <4 x i8> %w, i32 1)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_vector_splice_left(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i8> %r
}

; One lane of the first vector comes in.
; row: intrinsic vector.splice.right
define <4 x i8> @src_vector_splice_right(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> %v, <4 x i8> %w, i32 1)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_vector_splice_right(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  ret <4 x i8> %r
}

; The two vectors take turns.
; row: intrinsic vector.interleave*
define <4 x i8> @src_vector_interleave(<2 x i8> %v, <2 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %v, <2 x i8> %w)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_vector_interleave(<2 x i8> %v, <2 x i8> %w) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  ret <4 x i8> %r
}

; The second part has the odd lanes.
; row: intrinsic vector.deinterleave*
define <2 x i8> @src_vector_deinterleave(<4 x i8> %v) {
  %parts = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> %v)
  %r = extractvalue { <2 x i8>, <2 x i8> } %parts, 1
  ret <2 x i8> %r
}

define <2 x i8> @tgt_vector_deinterleave(<4 x i8> %v) {
  %r = shufflevector <4 x i8> %v, <4 x i8> poison, <2 x i32> <i32 1, i32 3>
  ret <2 x i8> %r
}

; Each lane holds its index.
; row: intrinsic stepvector
define <2 x i8> @src_stepvector() {
  %r = call <2 x i8> @llvm.stepvector.v2i8()
  ret <2 x i8> %r
}

define <2 x i8> @tgt_stepvector() {
  ret <2 x i8> <i8 0, i8 1>
}

; A lane is active while its index is below the count.
; row: intrinsic get.active.lane.mask
define <2 x i1> @src_get_active_lane_mask() {
  %r = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i8(i8 4, i8 5)
  ret <2 x i1> %r
}

define <2 x i1> @tgt_get_active_lane_mask() {
  ret <2 x i1> <i1 true, i1 false>
}

; The zeros are counted from lane 0.
; row: intrinsic experimental.cttz.elts
define i8 @src_cttz_elts() {
  %r = call i8 @llvm.experimental.cttz.elts.i8.v4i1(<4 x i1> <i1 false, i1 true, i1 false, i1 false>, i1 false)
  ret i8 %r
}

define i8 @tgt_cttz_elts() {
  ret i8 1
}

; A shift past the width fills each lane with its sign.
; row: intrinsic x86.*
define <4 x i32> @src_x86(<4 x i32> noundef %v) {
  %r = call <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32> %v, i32 40)
  ret <4 x i32> %r
}

define <4 x i32> @tgt_x86(<4 x i32> noundef %v) {
  %r = ashr <4 x i32> %v, splat (i32 31)
  ret <4 x i32> %r
}
