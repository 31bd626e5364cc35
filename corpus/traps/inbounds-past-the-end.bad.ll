; expect: incorrect
; Two past the end is not.
@four = global i32 0

define ptr @src() {
  %p = getelementptr i8, ptr @four, i64 5
  ret ptr %p
}

define ptr @tgt() {
  %p = getelementptr inbounds i8, ptr @four, i64 5
  ret ptr %p
}
