; expect: correct
; After a splice left by one, lane 0 is lane 1 of the first vector at every vscale.
define i32 @src(<vscale x 2 x i32> %a, <vscale x 2 x i32> %b) vscale_range(1,16) {
  %s = call <vscale x 2 x i32> @llvm.vector.splice.left.nxv2i32(<vscale x 2 x i32> %a, <vscale x 2 x i32> %b, i32 1)
  %r = extractelement <vscale x 2 x i32> %s, i64 0
  ret i32 %r
}

define i32 @tgt(<vscale x 2 x i32> %a, <vscale x 2 x i32> %b) vscale_range(1,16) {
  %r = extractelement <vscale x 2 x i32> %a, i64 1
  ret i32 %r
}

declare <vscale x 2 x i32> @llvm.vector.splice.left.nxv2i32(<vscale x 2 x i32>, <vscale x 2 x i32>, i32 immarg)
