; expect: incorrect
; A limit within the string cuts it.
@word = constant [4 x i8] c"box\00"
declare i64 @strlen(ptr)
declare ptr @strncat(ptr, ptr, i64)

define ptr @src(ptr %d) {
  %r = call ptr @strncat(ptr %d, ptr @word, i64 2)
  ret ptr %r
}

define ptr @tgt(ptr %d) {
  %n = call i64 @strlen(ptr %d)
  %end = getelementptr inbounds i8, ptr %d, i64 %n
  call void @llvm.memcpy.p0.p0.i64(ptr %end, ptr @word, i64 4, i1 false)
  ret ptr %d
}
