; expect: incorrect
; Wrong: y is left unfrozen: for x=0, y=poison src returns some fixed value and tgt returns poison.
define <2 x i64> @src(<2 x i64> %x, <2 x i64> %y) {
  %m = mul nsw <2 x i64> %x, splat (i64 5)
  %s = add nsw <2 x i64> %m, %y
  %r = freeze <2 x i64> %s
  ret <2 x i64> %r
}

define <2 x i64> @tgt(<2 x i64> %x, <2 x i64> %y) {
  %x.fr = freeze <2 x i64> %x
  %m = mul <2 x i64> %x.fr, splat (i64 5)
  %r = add <2 x i64> %m, %y
  ret <2 x i64> %r
}
