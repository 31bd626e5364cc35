; expect: correct
; The factors are extended by their signs.
; row: intrinsic aarch64.neon.*
declare <2 x i64> @llvm.aarch64.neon.smull.v2i64(<2 x i32>, <2 x i32>)

define <2 x i64> @src(<2 x i32> %x) {
  %r = call <2 x i64> @llvm.aarch64.neon.smull.v2i64(<2 x i32> %x, <2 x i32> splat (i32 1))
  ret <2 x i64> %r
}

define <2 x i64> @tgt(<2 x i32> %x) {
  %r = sext <2 x i32> %x to <2 x i64>
  ret <2 x i64> %r
}
