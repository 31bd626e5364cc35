; expect: correct
; Copying a constant copies its terminator.
@word = constant [6 x i8] c"larch\00"
declare ptr @strcpy(ptr, ptr)

define ptr @src(ptr %d) {
  %r = call ptr @strcpy(ptr %d, ptr @word)
  ret ptr %r
}

define ptr @tgt(ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @word, i64 6, i1 false)
  ret ptr %d
}
