; expect: incorrect
; The result does not point past the terminator.
@word = constant [4 x i8] c"yew\00"
declare ptr @stpcpy(ptr, ptr)

define ptr @src(ptr %d) {
  %r = call ptr @stpcpy(ptr %d, ptr @word)
  ret ptr %r
}

define ptr @tgt(ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @word, i64 4, i1 false)
  %r = getelementptr i8, ptr %d, i64 4
  ret ptr %r
}
