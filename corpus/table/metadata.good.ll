; expect: correct
@low = external global i8, !absolute_symbol !6

; The loaded pointer is aligned.
; row: metadata align
define i8 @src_align(ptr %p) {
  %q = load ptr, ptr %p, !align !1
  %v = load i8, ptr %q, align 1
  ret i8 %v
}

define i8 @tgt_align(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q, align 8
  ret i8 %v
}

; The loaded pointer can be read through.
; row: metadata dereferenceable
define void @src_dereferenceable(ptr %p) {
  %q = load ptr, ptr %p, !dereferenceable !1
  ret void
}

define void @tgt_dereferenceable(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i64, ptr %q, align 1
  ret void
}

; A pointer that is read through is not null, so it reaches all eight bytes.
; row: metadata dereferenceable_or_null
define i8 @src_dereferenceable_or_null(ptr %p) {
  %q = load ptr, ptr %p, !dereferenceable_or_null !1
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt_dereferenceable_or_null(ptr %p) {
  %q = load ptr, ptr %p
  %all = load i64, ptr %q, align 1
  %v = load i8, ptr %q
  ret i8 %v
}

; A loaded null is poison, so the test may give false.
; row: metadata nonnull
define i1 @src_nonnull(ptr %p) {
  %q = load ptr, ptr %p, !nonnull !0
  %r = icmp eq ptr %q, null
  ret i1 %r
}

define i1 @tgt_nonnull(ptr %p) {
  ret i1 false
}

; A well-defined value needs no freeze.
; row: metadata noundef
define i8 @src_noundef(ptr %p) {
  %v = load i8, ptr %p, !noundef !0
  %r = freeze i8 %v
  ret i8 %r
}

define i8 @tgt_noundef(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; 5 lies between the two ranges.
; row: metadata range
define i1 @src_range(ptr %p) {
  %v = load i8, ptr %p, !range !2
  %r = icmp eq i8 %v, 5
  ret i1 %r
}

define i1 @tgt_range(ptr %p) {
  ret i1 false
}

; The loop must end or have an effect, so it can go.
; row: metadata llvm.loop
; row: loop property llvm.loop.mustprogress
define void @src_loop(i1 noundef %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !4
done:
  ret void
}

define void @tgt_loop(i1 noundef %c) {
  ret void
}

; The address is below 256.
; row: metadata absolute_symbol
define i1 @src_absolute_symbol() {
  %a = ptrtoint ptr @low to i64
  %r = icmp ult i64 %a, 256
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
