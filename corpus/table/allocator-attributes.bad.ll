; expect: incorrect
declare ptr @aligned(i64 allocalign)
declare ptr @take(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare void @give(ptr allocptr) allockind("free") "alloc-family"="pool"
declare void @discard(ptr allocptr) allockind("free") "alloc-family"="arena"

; It need have no more.
; row: attribute allocalign
define ptr @src_allocalign() {
  %p = call ptr @aligned(i64 16)
  ret ptr %p
}

define ptr @tgt_allocalign() {
  %p = call align 32 ptr @aligned(i64 16)
  ret ptr %p
}

; The marked argument is freed, and the caller may still use its block.
; row: attribute allocptr
define void @src_allocptr(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

define void @tgt_allocptr(ptr %p) {
  call void @give(ptr %p)
  ret void
}

; The block goes to a function of another family, so the two calls do not cancel.
; row: string attribute alloc-family
define i8 @src_alloc_family() {
  ret i8 1
}

define i8 @tgt_alloc_family() {
  %p = call ptr @take(i64 1)
  call void @discard(ptr %p)
  ret i8 1
}
