; expect: correct
; One past the end is in bounds.
@four = global i32 0

define ptr @src() {
  %p = getelementptr i8, ptr @four, i64 4
  ret ptr %p
}

define ptr @tgt() {
  %p = getelementptr inbounds i8, ptr @four, i64 4
  ret ptr %p
}
