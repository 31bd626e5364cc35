; expect: correct
@seven = constant i8 7
@local = thread_local global i8 0

; Every byte of the range gets the value.
; row: intrinsic memset
define void @src_memset(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false)
  ret void
}

define void @tgt_memset(ptr %p) {
  store i16 257, ptr %p, align 1
  ret void
}

; A copy of one known element is an unordered store.
; row: intrinsic memcpy.element.unordered.atomic
define void @src_memcpy_element_unordered_atomic(ptr %p) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 1 %p, ptr align 1 @seven, i64 1, i32 1)
  ret void
}

define void @tgt_memcpy_element_unordered_atomic(ptr %p) {
  store atomic i8 7, ptr %p unordered, align 1
  ret void
}

; A copy is a move.
; row: intrinsic memmove.element.unordered.atomic
define void @src_memmove_element_unordered_atomic(ptr %p, ptr %q) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 1 %p, ptr align 1 %q, i64 2, i32 1)
  ret void
}

define void @tgt_memmove_element_unordered_atomic(ptr %p, ptr %q) {
  call void @llvm.memmove.element.unordered.atomic.p0.p0.i64(ptr align 1 %p, ptr align 1 %q, i64 2, i32 1)
  ret void
}

; A fill of one element is an unordered store.
; row: intrinsic memset.element.unordered.atomic
define void @src_memset_element_unordered_atomic(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 2 %p, i8 1, i64 2, i32 2)
  ret void
}

define void @tgt_memset_element_unordered_atomic(ptr %p) {
  store atomic i16 257, ptr %p unordered, align 2
  ret void
}

; The first selected lane takes the first element in memory.
; row: intrinsic masked.expandload
define <2 x i8> @src_masked_expandload(ptr %p) {
  %v = call <2 x i8> @llvm.masked.expandload.v2i8(ptr %p, <2 x i1> <i1 false, i1 true>, <2 x i8> zeroinitializer)
  ret <2 x i8> %v
}

define <2 x i8> @tgt_masked_expandload(ptr %p) {
  %x = load i8, ptr %p
  %v = insertelement <2 x i8> zeroinitializer, i8 %x, i32 1
  ret <2 x i8> %v
}

; A new lifetime begins with nothing in the slot.
; row: intrinsic lifetime.start
define i8 @src_lifetime_start() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_lifetime_start() {
  ret i8 2
}

; The result aliases the argument.
; row: intrinsic launder.invariant.group
define i8 @src_launder_invariant_group(ptr %p) {
  store i8 1, ptr %p
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt_launder_invariant_group(ptr %p) {
  store i8 1, ptr %p
  ret i8 1
}

; The result aliases the argument.
; row: intrinsic strip.invariant.group
define i8 @src_strip_invariant_group(ptr %p) {
  store i8 1, ptr %p
  %q = call ptr @llvm.strip.invariant.group.p0(ptr %p)
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt_strip_invariant_group(ptr %p) {
  store i8 1, ptr %p
  ret i8 1
}

; A second declaration starts a new scope, so the store and the load may meet.
; row: intrinsic experimental.noalias.scope.decl
define i8 @src_noalias_scope_decl(ptr %p) {
  store i8 1, ptr %p
  ret i8 1
}

define i8 @tgt_noalias_scope_decl(ptr %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %p, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}

; Clearing bits that are clear already changes nothing.
; row: intrinsic ptrmask
define ptr @src_ptrmask(ptr align 4 %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)
  ret ptr %q
}

define ptr @tgt_ptrmask(ptr align 4 %p) {
  ret ptr %p
}

; One thread gets the same address each time.
; row: intrinsic threadlocal.address
define i8 @src_threadlocal_address() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @local)
  store i8 1, ptr %p
  %q = call ptr @llvm.threadlocal.address.p0(ptr @local)
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt_threadlocal_address() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @local)
  store i8 1, ptr %p
  ret i8 1
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
