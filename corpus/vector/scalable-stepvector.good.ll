; expect: correct
; There are at most 64 lanes, so no lane number reaches 64.
define <vscale x 4 x i1> @src() vscale_range(1,16) {
  %s = call <vscale x 4 x i16> @llvm.stepvector.nxv4i16()
  %r = icmp ult <vscale x 4 x i16> %s, splat (i16 64)
  ret <vscale x 4 x i1> %r
}

define <vscale x 4 x i1> @tgt() vscale_range(1,16) {
  ret <vscale x 4 x i1> splat (i1 true)
}

declare <vscale x 4 x i16> @llvm.stepvector.nxv4i16()
