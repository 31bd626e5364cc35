; expect: correct
; A set of one byte is that byte.
@set = constant [2 x i8] c"/\00"
declare ptr @strchr(ptr, i32)
declare ptr @strpbrk(ptr, ptr)

define ptr @src(ptr %s) {
  %r = call ptr @strpbrk(ptr %s, ptr @set)
  ret ptr %r
}

define ptr @tgt(ptr %s) {
  %r = call ptr @strchr(ptr %s, i32 47)
  ret ptr %r
}
