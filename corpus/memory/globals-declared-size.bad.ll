; expect: incorrect
; The definition may be larger than the declaration, so the load past the declared size may be valid.
@table = external global [1 x i32]

define i32 @src() {
  %p = getelementptr i32, ptr @table, i64 2
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt() {
  ret i32 0
}
