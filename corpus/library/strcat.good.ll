; expect: correct
; Appending copies to the end.
@word = constant [4 x i8] c"box\00"
declare i64 @strlen(ptr)
declare ptr @strcat(ptr, ptr)

define ptr @src(ptr %d) {
  %r = call ptr @strcat(ptr %d, ptr @word)
  ret ptr %r
}

define ptr @tgt(ptr %d) {
  %n = call i64 @strlen(ptr %d)
  %end = getelementptr inbounds i8, ptr %d, i64 %n
  call void @llvm.memcpy.p0.p0.i64(ptr %end, ptr @word, i64 4, i1 false)
  ret ptr %d
}
