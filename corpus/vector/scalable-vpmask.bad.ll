; expect: incorrect
; The select ignores the explicit length, so enabled lanes at or past it get the sum and not %c.
define <vscale x 2 x i8> @src(<vscale x 2 x i8> %a, <vscale x 2 x i8> %b, <vscale x 2 x i8> %c, <vscale x 2 x i1> noundef %m, i32 noundef %n) vscale_range(1,16) {
  %s = call <vscale x 2 x i8> @llvm.vp.add.nxv2i8(<vscale x 2 x i8> %a, <vscale x 2 x i8> %b, <vscale x 2 x i1> %m, i32 %n)
  %r = call <vscale x 2 x i8> @llvm.vp.merge.nxv2i8(<vscale x 2 x i1> %m, <vscale x 2 x i8> %s, <vscale x 2 x i8> %c, i32 %n)
  ret <vscale x 2 x i8> %r
}

define <vscale x 2 x i8> @tgt(<vscale x 2 x i8> %a, <vscale x 2 x i8> %b, <vscale x 2 x i8> %c, <vscale x 2 x i1> noundef %m, i32 noundef %n) vscale_range(1,16) {
  %s = add <vscale x 2 x i8> %a, %b
  %r = select <vscale x 2 x i1> %m, <vscale x 2 x i8> %s, <vscale x 2 x i8> %c
  ret <vscale x 2 x i8> %r
}

declare <vscale x 2 x i8> @llvm.vp.add.nxv2i8(<vscale x 2 x i8>, <vscale x 2 x i8>, <vscale x 2 x i1>, i32)
declare <vscale x 2 x i8> @llvm.vp.merge.nxv2i8(<vscale x 2 x i1>, <vscale x 2 x i8>, <vscale x 2 x i8>, i32)
