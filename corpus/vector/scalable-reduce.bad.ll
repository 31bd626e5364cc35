; expect: incorrect
; At vscale 1, and only there, the splat has an odd number of lanes.
define i8 @src(i8 noundef %x) vscale_range(1,16) {
  %i = insertelement <vscale x 1 x i8> poison, i8 %x, i64 0
  %s = shufflevector <vscale x 1 x i8> %i, <vscale x 1 x i8> poison, <vscale x 1 x i32> zeroinitializer
  %r = call i8 @llvm.vector.reduce.xor.nxv1i8(<vscale x 1 x i8> %s)
  ret i8 %r
}

define i8 @tgt(i8 noundef %x) vscale_range(1,16) {
  ret i8 0
}

declare i8 @llvm.vector.reduce.xor.nxv1i8(<vscale x 1 x i8>)
