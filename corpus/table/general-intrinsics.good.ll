; expect: correct
@int = external constant ptr
declare i8 @llvm.ssa.copy.i8(i8)

; The condition holds.
; row: intrinsic assume
define i1 @src_assume(i8 %x) {
  %small = icmp ult i8 %x, 8
  call void @llvm.assume(i1 %small)
  %r = icmp ult i8 %x, 9
  ret i1 %r
}

define i1 @tgt_assume(i8 %x) {
  ret i1 true
}

; The result is the first operand.
; row: intrinsic expect
define i8 @src_expect(i8 %x) {
  %r = call i8 @llvm.expect.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_expect(i8 %x) {
  ret i8 %x
}

; The result is the first operand.
; row: intrinsic expect.with.probability
define i8 @src_expect_with_probability(i8 %x) {
  %r = call i8 @llvm.expect.with.probability.i8(i8 %x, i8 1, double 1.0)
  ret i8 %r
}

define i8 @tgt_expect_with_probability(i8 %x) {
  ret i8 %x
}

; The result is the operand.
; row: intrinsic ssa.copy
define i8 @src_ssa_copy(i8 %x) {
  %r = call i8 @llvm.ssa.copy.i8(i8 %x)
  ret i8 %r
}

define i8 @tgt_ssa_copy(i8 %x) {
  ret i8 %x
}

; The compiler may give either answer.
; row: intrinsic allow.runtime.check
define i1 @src_allow_runtime_check() {
  %r = call i1 @llvm.allow.runtime.check(metadata !"bounds")
  ret i1 %r
}

define i1 @tgt_allow_runtime_check() {
  ret i1 false
}

; It changes no memory that the module can reach.
; row: intrinsic sideeffect
define i8 @src_sideeffect(ptr %p) {
  store i8 1, ptr %p
  call void @llvm.sideeffect()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_sideeffect(ptr %p) {
  store i8 1, ptr %p
  call void @llvm.sideeffect()
  ret i8 1
}

; A type has the same number throughout a function.
; row: intrinsic eh.typeid.for
define i1 @src_eh_typeid_for() {
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @int)
  %b = call i32 @llvm.eh.typeid.for.p0(ptr @int)
  %r = icmp eq i32 %a, %b
  ret i1 %r
}

define i1 @tgt_eh_typeid_for() {
  ret i1 true
}
