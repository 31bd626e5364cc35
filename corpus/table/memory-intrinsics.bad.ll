; expect: incorrect
@seven = constant i8 7
@local = thread_local global i8 0

; The second byte gets it too.
; row: intrinsic memset
define void @src_memset(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false)
  ret void
}

define void @tgt_memset(ptr %p) {
  store i16 1, ptr %p, align 1
  ret void
}

; An atomic copy may race with another thread, and a plain one may not.
; row: intrinsic memcpy.element.unordered.atomic
define void @src_memcpy_element_unordered_atomic(ptr %p) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 1 %p, ptr align 1 @seven, i64 1, i32 1)
  ret void
}

define void @tgt_memcpy_element_unordered_atomic(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @seven, i64 1, i1 false)
  ret void
}

; A move may overlap, and a copy may not.
; row: intrinsic memmove.element.unordered.atomic
define void @src_memmove_element_unordered_atomic(ptr %p, ptr %q) {
  call void @llvm.memmove.element.unordered.atomic.p0.p0.i64(ptr align 1 %p, ptr align 1 %q, i64 2, i32 1)
  ret void
}

define void @tgt_memmove_element_unordered_atomic(ptr %p, ptr %q) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 1 %p, ptr align 1 %q, i64 2, i32 1)
  ret void
}

; With smaller elements, another thread may see half of the write.
; row: intrinsic memset.element.unordered.atomic
define void @src_memset_element_unordered_atomic(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 2 %p, i8 1, i64 2, i32 2)
  ret void
}

define void @tgt_memset_element_unordered_atomic(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 2 %p, i8 1, i64 2, i32 1)
  ret void
}

; A masked load gives it the second.
; row: intrinsic masked.expandload
define <2 x i8> @src_masked_expandload(ptr %p) {
  %v = call <2 x i8> @llvm.masked.expandload.v2i8(ptr %p, <2 x i1> <i1 false, i1 true>, <2 x i8> zeroinitializer)
  ret <2 x i8> %v
}

define <2 x i8> @tgt_masked_expandload(ptr %p) {
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 false, i1 true>, <2 x i8> zeroinitializer)
  ret <2 x i8> %v
}

; The slot is dead until its lifetime starts, so the store is undefined.
; row: intrinsic lifetime.start
define i8 @src_lifetime_start() {
  %a = alloca i8
  store i8 1, ptr %a
  ret i8 0
}

define i8 @tgt_lifetime_start() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  ret i8 0
}

; A store through the result is seen through the argument.
; row: intrinsic launder.invariant.group
define i8 @src_launder_invariant_group(ptr %p) {
  store i8 1, ptr %p
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_launder_invariant_group(ptr %p) {
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  store i8 2, ptr %q
  ret i8 1
}

; A store through the result is seen through the argument.
; row: intrinsic strip.invariant.group
define i8 @src_strip_invariant_group(ptr %p) {
  store i8 1, ptr %p
  %q = call ptr @llvm.strip.invariant.group.p0(ptr %p)
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_strip_invariant_group(ptr %p) {
  %q = call ptr @llvm.strip.invariant.group.p0(ptr %p)
  store i8 2, ptr %q
  ret i8 1
}

; Without the second declaration, the two accesses are in one scope and must be apart.
; row: intrinsic experimental.noalias.scope.decl
define i8 @src_noalias_scope_decl(ptr %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %p, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}

define i8 @tgt_noalias_scope_decl(ptr %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %p, !noalias !2
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}

; A list that has ended gives no more arguments.
; row: intrinsic va_end
define i32 @src_va_end(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %v = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %v
}

define i32 @tgt_va_end(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  %v = va_arg ptr %list, i32
  ret i32 %v
}

; A copy starts where the list is, which is past the first argument.
; row: intrinsic va_copy
define i32 @src_va_copy(...) {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %b = va_arg ptr %copy, i32
  ret i32 %b
}

define i32 @tgt_va_copy(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  ret i32 %a
}

; The third bit may be set.
; row: intrinsic ptrmask
define ptr @src_ptrmask(ptr align 4 %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %q
}

define ptr @tgt_ptrmask(ptr align 4 %p) {
  ret ptr %p
}

; The variable outlives the call, so the store is seen.
; row: intrinsic threadlocal.address
define i8 @src_threadlocal_address() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @local)
  store i8 1, ptr %p
  %q = call ptr @llvm.threadlocal.address.p0(ptr @local)
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt_threadlocal_address() {
  ret i8 1
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
