; expect: incorrect
; At vscale 16, and only there, the store at offset 31 overwrites the last lane.
define <vscale x 2 x i8> @src(ptr noundef %p, <vscale x 2 x i8> %a) vscale_range(1,16) {
  store <vscale x 2 x i8> %a, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 31
  store i8 0, ptr %q
  %r = load <vscale x 2 x i8>, ptr %p, align 1
  ret <vscale x 2 x i8> %r
}

define <vscale x 2 x i8> @tgt(ptr noundef %p, <vscale x 2 x i8> %a) vscale_range(1,16) {
  store <vscale x 2 x i8> %a, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 31
  store i8 0, ptr %q
  ret <vscale x 2 x i8> %a
}
