; expect: incorrect
; At vscale 1, and only there, lane 2 does not exist and the target gives poison.
define i32 @src(i32 %x) vscale_range(1,16) {
  %r = add i32 %x, 5
  ret i32 %r
}

define i32 @tgt(i32 %x) vscale_range(1,16) {
  %i = insertelement <vscale x 2 x i32> poison, i32 %x, i64 0
  %s = shufflevector <vscale x 2 x i32> %i, <vscale x 2 x i32> poison, <vscale x 2 x i32> zeroinitializer
  %a = add <vscale x 2 x i32> %s, splat (i32 5)
  %r = extractelement <vscale x 2 x i32> %a, i64 2
  ret i32 %r
}
