; expect: incorrect
; `nnan` on a masked load makes a NaN poison.
define <2 x float> @src(ptr %p, <2 x i1> %m) {
  %r = call <2 x float> @llvm.masked.load.v2f32.p0(ptr align 8 %p, <2 x i1> %m, <2 x float> poison)
  ret <2 x float> %r
}

define <2 x float> @tgt(ptr %p, <2 x i1> %m) {
  %r = call nnan <2 x float> @llvm.masked.load.v2f32.p0(ptr align 8 %p, <2 x i1> %m, <2 x float> poison)
  ret <2 x float> %r
}
