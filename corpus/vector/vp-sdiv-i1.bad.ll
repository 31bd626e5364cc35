; expect: incorrect
; The lane that would overflow is disabled, so the source is defined and gives 0 in lane 0.
define <2 x i1> @src() {
  %r = call <2 x i1> @llvm.vp.sdiv.v2i1(<2 x i1> <i1 0, i1 1>, <2 x i1> <i1 1, i1 1>, <2 x i1> <i1 1, i1 0>, i32 2)
  ret <2 x i1> %r
}
define <2 x i1> @tgt() {
  ret <2 x i1> <i1 1, i1 1>
}
