; expect: correct
; Only the selected lane is loaded.
; row: intrinsic masked.load

define <2 x i32> @src(ptr %p, <2 x i32> %other) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %p, <2 x i1> <i1 true, i1 false>, <2 x i32> %other)
  ret <2 x i32> %v
}

define <2 x i32> @tgt(ptr %p, <2 x i32> %other) {
  %x = load i32, ptr %p
  %v = insertelement <2 x i32> %other, i32 %x, i32 0
  ret <2 x i32> %v
}
