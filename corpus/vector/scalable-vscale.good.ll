; expect: correct
; With vscale at most 16, eight times vscale is at most 128.
; row: intrinsic vscale
define i1 @src() vscale_range(1,16) {
  %v = call i32 @llvm.vscale.i32()
  %n = shl i32 %v, 3
  %r = icmp ult i32 %n, 129
  ret i1 %r
}

define i1 @tgt() vscale_range(1,16) {
  ret i1 true
}

declare i32 @llvm.vscale.i32()
