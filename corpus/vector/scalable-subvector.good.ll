; expect: correct
; The insertion overwrites the upper half, which never includes lanes 0 and 1.
define <2 x i16> @src(<vscale x 4 x i16> %a, <vscale x 2 x i16> %s) vscale_range(1,16) {
  %w = call <vscale x 4 x i16> @llvm.vector.insert.nxv4i16.nxv2i16(<vscale x 4 x i16> %a, <vscale x 2 x i16> %s, i64 2)
  %r = call <2 x i16> @llvm.vector.extract.v2i16.nxv4i16(<vscale x 4 x i16> %w, i64 0)
  ret <2 x i16> %r
}

define <2 x i16> @tgt(<vscale x 4 x i16> %a, <vscale x 2 x i16> %s) vscale_range(1,16) {
  %r = call <2 x i16> @llvm.vector.extract.v2i16.nxv4i16(<vscale x 4 x i16> %a, i64 0)
  ret <2 x i16> %r
}

declare <2 x i16> @llvm.vector.extract.v2i16.nxv4i16(<vscale x 4 x i16>, i64 immarg)
declare <vscale x 4 x i16> @llvm.vector.insert.nxv4i16.nxv2i16(<vscale x 4 x i16>, <vscale x 2 x i16>, i64 immarg)
