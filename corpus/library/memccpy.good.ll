; expect: correct
; The copy ends with the byte that is sought.
@word = constant [5 x i8] c"teak\00"
declare ptr @memccpy(ptr, ptr, i32, i64)

define ptr @src(ptr %d) {
  %r = call ptr @memccpy(ptr %d, ptr @word, i32 97, i64 5)
  ret ptr %r
}

define ptr @tgt(ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @word, i64 3, i1 false)
  %r = getelementptr i8, ptr %d, i64 3
  ret ptr %r
}
