; expect: incorrect
@int = external constant ptr
@char = external constant ptr
declare i8 @llvm.ssa.copy.i8(i8)

; The source assumes only that %x is below 8, so it may be 7.
; row: intrinsic assume
define i1 @src_assume(i8 %x) {
  %small = icmp ult i8 %x, 8
  call void @llvm.assume(i1 %small)
  %r = icmp ult i8 %x, 9
  ret i1 %r
}

define i1 @tgt_assume(i8 %x) {
  %small = icmp ult i8 %x, 7
  call void @llvm.assume(i1 %small)
  ret i1 true
}

; The expected value is only a hint.
; row: intrinsic expect
define i8 @src_expect(i8 %x) {
  %r = call i8 @llvm.expect.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_expect(i8 %x) {
  ret i8 1
}

; The expected value is only a hint, however likely.
; row: intrinsic expect.with.probability
define i8 @src_expect_with_probability(i8 %x) {
  %r = call i8 @llvm.expect.with.probability.i8(i8 %x, i8 1, double 1.0)
  ret i8 %r
}

define i8 @tgt_expect_with_probability(i8 %x) {
  ret i8 1
}

; A copy does not stop poison, as a freeze does.
; row: intrinsic ssa.copy
define i8 @src_ssa_copy(i8 %x) {
  %r = freeze i8 %x
  ret i8 %r
}

define i8 @tgt_ssa_copy(i8 %x) {
  %r = call i8 @llvm.ssa.copy.i8(i8 %x)
  ret i8 %r
}

; So the call cannot stand for one of them.
; row: intrinsic allow.runtime.check
define i1 @src_allow_runtime_check() {
  ret i1 true
}

define i1 @tgt_allow_runtime_check() {
  %r = call i1 @llvm.allow.runtime.check(metadata !"bounds")
  ret i1 %r
}

; It counts as an effect, so the function may not say that it has none.
; row: intrinsic sideeffect
define void @src_sideeffect() {
  call void @llvm.sideeffect()
  ret void
}

define void @tgt_sideeffect() memory(none) {
  call void @llvm.sideeffect()
  ret void
}

; Another type has another number.
; row: intrinsic eh.typeid.for
define i32 @src_eh_typeid_for() {
  %r = call i32 @llvm.eh.typeid.for.p0(ptr @int)
  ret i32 %r
}

define i32 @tgt_eh_typeid_for() {
  %r = call i32 @llvm.eh.typeid.for.p0(ptr @char)
  ret i32 %r
}
