; expect: bounded
; The target is undefined for a value that the source allows.
define <vscale x 2 x i8> @src_narrowed(<vscale x 2 x i8> %a) vscale_range(1,4) {
  ret <vscale x 2 x i8> %a
}

define <vscale x 2 x i8> @tgt_narrowed(<vscale x 2 x i8> %a) vscale_range(1,2) {
  ret <vscale x 2 x i8> %a
}
