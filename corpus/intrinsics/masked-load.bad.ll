; expect: incorrect
; The lane that is masked off need not be there.
; row: intrinsic masked.load

define <2 x i32> @src(ptr %p, <2 x i32> %other) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %p, <2 x i1> <i1 true, i1 false>, <2 x i32> %other)
  ret <2 x i32> %v
}

define <2 x i32> @tgt(ptr %p, <2 x i32> %other) {
  %x = load <2 x i32>, ptr %p, align 4
  %v = shufflevector <2 x i32> %x, <2 x i32> %other, <2 x i32> <i32 0, i32 3>
  ret <2 x i32> %v
}
