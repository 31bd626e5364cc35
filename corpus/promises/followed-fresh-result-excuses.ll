; expect: incorrect
; LangRef "noalias" on a result: the target returns its argument. So the pair is wrong.

define noalias ptr @none() {
  ret ptr null
}

define ptr @src(ptr %p) {
  %n = call ptr @none()
  ret ptr %p
}

define noalias ptr @tgt(ptr %p) {
  ret ptr %p
}
