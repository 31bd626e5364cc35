; expect: incorrect
; LangRef "dereferenceable_or_null": the returned pointer is into the function's own stack, which is gone.

define ptr @src() {
  %a = alloca i8
  ret ptr %a
}

define dereferenceable_or_null(1) ptr @tgt() {
  %a = alloca i8
  ret ptr %a
}
