; expect: correct
; The splat has an even number of lanes, so their exclusive or is 0.
define i8 @src(i8 noundef %x) vscale_range(1,16) {
  %i = insertelement <vscale x 2 x i8> poison, i8 %x, i64 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %r = call i8 @llvm.vector.reduce.xor.nxv2i8(<vscale x 2 x i8> %s)
  ret i8 %r
}

define i8 @tgt(i8 noundef %x) vscale_range(1,16) {
  ret i8 0
}

declare i8 @llvm.vector.reduce.xor.nxv2i8(<vscale x 2 x i8>)
