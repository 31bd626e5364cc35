; expect: incorrect
; malloc leaves the block uninitialised.
declare ptr @malloc(i64)

define ptr @src(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret ptr %p
}

define ptr @tgt(i64 %n) {
  %q = call ptr @malloc(i64 %n)
  ret ptr %q
}
