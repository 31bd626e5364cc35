; expect: correct
; The first place of one constant in another.
@word = constant [7 x i8] c"banana\00"
@part = constant [4 x i8] c"ana\00"
declare ptr @strstr(ptr, ptr)

define ptr @src() {
  %r = call ptr @strstr(ptr @word, ptr @part)
  ret ptr %r
}

define ptr @tgt() {
  ret ptr getelementptr (i8, ptr @word, i64 1)
}
