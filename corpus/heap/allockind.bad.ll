; expect: incorrect
; The allocator gives zeros.
; row: attribute allockind
declare ptr @zeroed(i64) allockind("alloc,zeroed") allocsize(0)

define i8 @src() {
  %p = call ptr @zeroed(i64 4)
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt() {
  ret i8 1
}
