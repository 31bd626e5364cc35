; expect: incorrect
; A pointer takes 16 bytes here, so the third element of an array of pointers is not at offset 16.
target datalayout = "e-p:128:128:128:64"

define ptr @src(ptr %table) {
  %at = getelementptr inbounds ptr, ptr %table, i64 2
  %r = load ptr, ptr %at, align 16
  ret ptr %r
}

define ptr @tgt(ptr %table) {
  %at = getelementptr inbounds i8, ptr %table, i64 16
  %r = load ptr, ptr %at, align 16
  ret ptr %r
}
