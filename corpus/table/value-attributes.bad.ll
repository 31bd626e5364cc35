; expect: incorrect

; The source reads one byte, and the target asks its callers for two.
; row: attribute dereferenceable
define i8 @src_dereferenceable(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_dereferenceable(ptr dereferenceable(2) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; The source takes a pointer to nothing that is not null, and the target does not.
; row: attribute dereferenceable_or_null
define void @src_dereferenceable_or_null(ptr noundef %p) {
  ret void
}

define void @tgt_dereferenceable_or_null(ptr dereferenceable_or_null(1) %p) {
  ret void
}

; An infinity becomes poison.
; row: attribute nofpclass
define half @src_nofpclass(half %x) {
  ret half %x
}

define nofpclass(inf) half @tgt_nofpclass(half %x) {
  ret half %x
}

; A null result becomes poison.
; row: attribute nonnull
define ptr @src_nonnull(ptr %p) {
  ret ptr %p
}

define nonnull ptr @tgt_nonnull(ptr %p) {
  ret ptr %p
}

; Returning poison becomes undefined behaviour.
; row: attribute noundef
define i8 @src_noundef(i8 %x) {
  ret i8 %x
}

define noundef i8 @tgt_noundef(i8 %x) {
  ret i8 %x
}

; The result may be 7, which the range leaves out.
; row: attribute range
define i8 @src_range(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}

define range(i8 0, 7) i8 @tgt_range(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}

; Four bytes past a multiple of 8 is no multiple of 8.
; row: attribute align
define ptr @src_align(ptr align 8 %p) {
  %q = getelementptr i8, ptr %p, i64 4
  ret ptr %q
}

define align 8 ptr @tgt_align(ptr align 8 %p) {
  %q = getelementptr i8, ptr %p, i64 4
  ret ptr %q
}

; 127 + 1 makes poison of a well-defined argument.
; row: attribute nocreateundeforpoison
define i8 @src_nocreateundeforpoison(i8 %x) {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

define i8 @tgt_nocreateundeforpoison(i8 %x) nocreateundeforpoison {
  %r = add nsw i8 %x, 1
  ret i8 %r
}
