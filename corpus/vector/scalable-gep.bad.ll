; expect: incorrect
; The offset 4 << vscale equals the vector's size at vscale 1 and 2, but not from 4.
define ptr @src(ptr %p) vscale_range(1,16) {
  %q = getelementptr <vscale x 2 x i32>, ptr %p, i64 1
  ret ptr %q
}

define ptr @tgt(ptr %p) vscale_range(1,16) {
  %v = call i64 @llvm.vscale.i64()
  %n = shl i64 4, %v
  %q = getelementptr i8, ptr %p, i64 %n
  ret ptr %q
}

declare i64 @llvm.vscale.i64()
