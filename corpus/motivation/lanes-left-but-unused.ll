; expect: correct
; Lane 3 is never written, and never read.
declare <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32>, <2 x i32>, i64)

define <3 x i32> @src(<2 x i32> %lo, i32 %hi) {
  %low = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> undef, <2 x i32> %lo, i64 0)
  %all = insertelement <4 x i32> %low, i32 %hi, i64 2
  %used = shufflevector <4 x i32> %all, <4 x i32> zeroinitializer, <3 x i32> <i32 0, i32 1, i32 2>
  ret <3 x i32> %used
}

define <3 x i32> @tgt(<2 x i32> %lo, i32 %hi) {
  %low = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> poison, <2 x i32> %lo, i64 0)
  %all = insertelement <4 x i32> %low, i32 %hi, i64 2
  %used = shufflevector <4 x i32> %all, <4 x i32> zeroinitializer, <3 x i32> <i32 0, i32 1, i32 2>
  ret <3 x i32> %used
}
