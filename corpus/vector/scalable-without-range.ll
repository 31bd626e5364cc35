; expect: bounded
; Without `vscale_range`, only some values are tried.
define <vscale x 2 x i8> @src_commute(<vscale x 2 x i8> %a, <vscale x 2 x i8> %b) {
  %r = add <vscale x 2 x i8> %a, %b
  ret <vscale x 2 x i8> %r
}

define <vscale x 2 x i8> @tgt_commute(<vscale x 2 x i8> %a, <vscale x 2 x i8> %b) {
  %r = add <vscale x 2 x i8> %b, %a
  ret <vscale x 2 x i8> %r
}

; This is wrong only beyond the values that are tried.
define i1 @src_large() vscale_range(1,0) {
  %v = call i32 @llvm.vscale.i32()
  %r = icmp ult i32 %v, 1024
  ret i1 %r
}

define i1 @tgt_large() vscale_range(1,0) {
  ret i1 true
}

declare i32 @llvm.vscale.i32()
