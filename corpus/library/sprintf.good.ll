; expect: correct
; A lone %s copies its string.
@format = constant [3 x i8] c"%s\00"
@word = constant [5 x i8] c"lime\00"
declare i32 @sprintf(ptr, ptr, ...)

define i32 @src(ptr %d) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %d, ptr @format, ptr @word)
  ret i32 %r
}

define i32 @tgt(ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @word, i64 5, i1 false)
  ret i32 4
}
