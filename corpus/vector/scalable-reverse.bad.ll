; expect: incorrect
; The index is cut to three bits, so from vscale 4 it is not that of the last lane.
define i8 @src(<vscale x 4 x i8> %a) vscale_range(1,16) {
  %b = call <vscale x 4 x i8> @llvm.vector.reverse.nxv4i8(<vscale x 4 x i8> %a)
  %r = extractelement <vscale x 4 x i8> %b, i32 0
  ret i8 %r
}

define i8 @tgt(<vscale x 4 x i8> %a) vscale_range(1,16) {
  %v = call i32 @llvm.vscale.i32()
  %n = shl i32 %v, 2
  %last = add i32 %n, -1
  %i = and i32 %last, 7
  %r = extractelement <vscale x 4 x i8> %a, i32 %i
  ret i8 %r
}

declare <vscale x 4 x i8> @llvm.vector.reverse.nxv4i8(<vscale x 4 x i8>)
declare i32 @llvm.vscale.i32()
