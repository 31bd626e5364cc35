; expect: correct
declare ptr @aligned(i64 allocalign)
declare ptr @take(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare void @give(ptr allocptr) allockind("free") "alloc-family"="pool"

; The result has the alignment that was asked for, or is null.
; row: attribute allocalign
define ptr @src_allocalign() {
  %p = call ptr @aligned(i64 16)
  ret ptr %p
}

define ptr @tgt_allocalign() {
  %p = call align 16 ptr @aligned(i64 16)
  ret ptr %p
}

; The marked argument is the block that is freed, so the two calls cancel.
; row: attribute allocptr
define void @src_allocptr() {
  %p = call ptr @take(i64 4)
  call void @give(ptr %p)
  ret void
}

define void @tgt_allocptr() {
  ret void
}

; A block may be freed by a function of the family that allocated it.
; row: string attribute alloc-family
define i8 @src_alloc_family() {
  ret i8 1
}

define i8 @tgt_alloc_family() {
  %p = call ptr @take(i64 1)
  call void @give(ptr %p)
  ret i8 1
}
