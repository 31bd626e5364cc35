; expect: incorrect
@low = external global i8, !absolute_symbol !6

; A misaligned pointer becomes poison.
; row: metadata align
define ptr @src_align(ptr %p) {
  %q = load ptr, ptr %p
  ret ptr %q
}

define ptr @tgt_align(ptr %p) {
  %q = load ptr, ptr %p, !align !1
  ret ptr %q
}

; The source reads only one of the eight bytes that the target promises.
; row: metadata dereferenceable
define i8 @src_dereferenceable(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt_dereferenceable(ptr %p) {
  %q = load ptr, ptr %p, !dereferenceable !1
  %v = load i8, ptr %q
  ret i8 %v
}

; The source reads only one of the eight bytes that the target promises.
; row: metadata dereferenceable_or_null
define i8 @src_dereferenceable_or_null(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt_dereferenceable_or_null(ptr %p) {
  %q = load ptr, ptr %p, !dereferenceable_or_null !1
  %v = load i8, ptr %q
  ret i8 %v
}

; The source changes the place, which the target says never changes.
; row: metadata invariant.load
define i8 @src_invariant_load(ptr %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}

define i8 @tgt_invariant_load(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !0
  store i8 0, ptr %p
  ret i8 %v
}

; A null becomes poison.
; row: metadata nonnull
define ptr @src_nonnull(ptr %p) {
  %q = load ptr, ptr %p
  ret ptr %q
}

define ptr @tgt_nonnull(ptr %p) {
  %q = load ptr, ptr %p, !nonnull !0
  ret ptr %q
}

; Loading poison becomes undefined behaviour.
; row: metadata noundef
define i8 @src_noundef(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_noundef(ptr %p) {
  %v = load i8, ptr %p, !noundef !0
  ret i8 %v
}

; The value may be 2, which neither range holds.
; row: metadata range
define i8 @src_range(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_range(ptr %p) {
  %v = load i8, ptr %p, !range !2
  ret i8 %v
}

; The source may run for ever, which the target makes undefined.
; row: metadata llvm.loop
; row: loop property llvm.loop.mustprogress
define void @src_loop(i1 noundef %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}

define void @tgt_loop(i1 noundef %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !4
done:
  ret void
}

; The address may be 255.
; row: metadata absolute_symbol
define i1 @src_absolute_symbol() {
  %a = ptrtoint ptr @low to i64
  %r = icmp ult i64 %a, 255
  ret i1 %r
}

define i1 @tgt_absolute_symbol() {
  ret i1 true
}

!0 = !{}
!1 = !{i64 8}
!2 = !{i8 0, i8 2, i8 8, i8 10}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
!6 = !{i64 0, i64 256}
