; expect: correct
; There are at most 64 lanes, so all of those from 100 are below 164.
define <vscale x 4 x i1> @src() vscale_range(1,16) {
  %m = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 100, i64 164)
  ret <vscale x 4 x i1> %m
}

define <vscale x 4 x i1> @tgt() vscale_range(1,16) {
  ret <vscale x 4 x i1> splat (i1 true)
}

declare <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64, i64)
