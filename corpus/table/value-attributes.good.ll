; expect: correct
declare i8 @total(i8) nocreateundeforpoison

; The byte is there to be read, so its load can be hoisted.
; row: attribute dereferenceable
define i8 @src_dereferenceable(ptr dereferenceable(1) %p, i1 noundef %c) {
  br i1 %c, label %yes, label %no
yes:
  %v = load i8, ptr %p
  ret i8 %v
no:
  ret i8 0
}

define i8 @tgt_dereferenceable(ptr dereferenceable(1) %p, i1 noundef %c) {
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}

; Once the pointer is known not to be null, it can be read.
; row: attribute dereferenceable_or_null
define void @src_dereferenceable_or_null(ptr dereferenceable_or_null(1) %p) {
  ret void
}

define void @tgt_dereferenceable_or_null(ptr dereferenceable_or_null(1) %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %read
read:
  %v = load i8, ptr %p
  ret void
done:
  ret void
}

; A number that is no NaN is ordered.
; row: attribute nofpclass
define i1 @src_nofpclass(half nofpclass(nan) %x) {
  %r = fcmp ord half %x, 0.0
  ret i1 %r
}

define i1 @tgt_nofpclass(half nofpclass(nan) %x) {
  ret i1 true
}

; A null argument is poison, so the test may give false.
; row: attribute nonnull
define i1 @src_nonnull(ptr nonnull %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @tgt_nonnull(ptr nonnull %p) {
  ret i1 false
}

; A well-defined value needs no freeze.
; row: attribute noundef
define i8 @src_noundef(i8 noundef %x) {
  %r = freeze i8 %x
  ret i8 %r
}

define i8 @tgt_noundef(i8 noundef %x) {
  ret i8 %x
}

; The range leaves out its upper end.
; row: attribute range
define i1 @src_range(i8 range(i8 0, 10) %x) {
  %r = icmp ult i8 %x, 10
  ret i1 %r
}

define i1 @tgt_range(i8 range(i8 0, 10) %x) {
  ret i1 true
}

; The load may take the alignment of the argument.
; row: attribute align
define i8 @src_align(ptr align 8 %p) {
  %v = load i8, ptr %p, align 1
  ret i8 %v
}

define i8 @tgt_align(ptr align 8 %p) {
  %v = load i8, ptr %p, align 8
  ret i8 %v
}

; A well-defined argument gives a well-defined result, which needs no freeze.
; row: attribute nocreateundeforpoison
define i8 @src_nocreateundeforpoison(i8 noundef %x) {
  %v = call i8 @total(i8 %x)
  %r = freeze i8 %v
  ret i8 %r
}

define i8 @tgt_nocreateundeforpoison(i8 noundef %x) {
  %v = call i8 @total(i8 %x)
  ret i8 %v
}
