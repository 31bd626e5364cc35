; expect: unsupported
; The target calls @id with a scalable vector where it takes a fixed one, which is target-specific and may be undefined.
define <4 x i32> @id(<4 x i32> %x) { ret <4 x i32> %x }

define <vscale x 4 x i32> @src(<vscale x 4 x i32> %v) vscale_range(1,1) { ret <vscale x 4 x i32> %v }

define <vscale x 4 x i32> @tgt(<vscale x 4 x i32> %v) vscale_range(1,1) {
 %r = call <vscale x 4 x i32> @id(<vscale x 4 x i32> %v)
 ret <vscale x 4 x i32> %r }
