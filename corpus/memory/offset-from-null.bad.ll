; expect: incorrect unknown
; An offset from null reaches memory only where null is valid.
define i8 @src() null_pointer_is_valid {
  %p = getelementptr i8, ptr null, i64 4
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt() {
  %p = getelementptr i8, ptr null, i64 4
  %v = load i8, ptr %p
  ret i8 %v
}
