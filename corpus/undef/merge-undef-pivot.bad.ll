; expect: incorrect
; Whatever the pivot is, the lanes below it come first.
define <2 x i8> @src() {
  %r = call <2 x i8> @llvm.vp.merge.v2i8(<2 x i1> splat (i1 true), <2 x i8> splat (i8 1), <2 x i8> zeroinitializer, i32 undef)
  ret <2 x i8> %r
}

define <2 x i8> @tgt() {
  ret <2 x i8> <i8 0, i8 1>
}
