; expect: correct
; One step over the vector type is eight times vscale bytes.
define ptr @src(ptr %p) vscale_range(1,16) {
  %q = getelementptr <vscale x 2 x i32>, ptr %p, i64 1
  ret ptr %q
}

define ptr @tgt(ptr %p) vscale_range(1,16) {
  %v = call i64 @llvm.vscale.i64()
  %n = shl i64 %v, 3
  %q = getelementptr i8, ptr %p, i64 %n
  ret ptr %q
}

declare i64 @llvm.vscale.i64()
