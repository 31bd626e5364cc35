; expect: incorrect
; LangRef "noalias" on a result: @same returns its argument. So the pair is wrong.

define ptr @same(ptr %a) {
  ret ptr %a
}

define i8 @src(ptr %p) {
  store i8 1, ptr %p
  store i8 2, ptr %p
  ret i8 2
}

define i8 @tgt(ptr %p) {
  %q = call noalias ptr @same(ptr %p)
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}
