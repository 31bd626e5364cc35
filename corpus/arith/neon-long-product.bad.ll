; expect: incorrect
; smull does not take its lanes as unsigned.
define <4 x i32> @src(<4 x i16> %a, <4 x i16> %b) {
  %r = call <4 x i32> @llvm.aarch64.neon.smull.v4i32(<4 x i16> %a, <4 x i16> %b)
  ret <4 x i32> %r
}
define <4 x i32> @tgt(<4 x i16> %a, <4 x i16> %b) {
  %x = zext <4 x i16> %a to <4 x i32>
  %y = zext <4 x i16> %b to <4 x i32>
  %r = mul <4 x i32> %x, %y
  ret <4 x i32> %r
}
