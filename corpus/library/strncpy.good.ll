; expect: correct
; The rest of the destination is zeroed.
@empty = constant [1 x i8] c"\00"
declare ptr @strncpy(ptr, ptr, i64)

define ptr @src(ptr %d, i64 %n) {
  %r = call ptr @strncpy(ptr %d, ptr @empty, i64 %n)
  ret ptr %r
}

define ptr @tgt(ptr %d, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %d, i8 0, i64 %n, i1 false)
  ret ptr %d
}
