; expect: incorrect
; Wrong: with every lane of %a, %b and %m equal to 1, src returns <0, 0, poison> but tgt divides by poison, which is UB.
define <3 x i8> @src(<3 x i8> noundef %a, <3 x i8> noundef %b, <3 x i8> noundef %m) {
  %ra = urem <3 x i8> %a, %m
  %rb = urem <3 x i8> %b, %m
  %r = shufflevector <3 x i8> %ra, <3 x i8> %rb, <3 x i32> <i32 3, i32 1, i32 poison>
  ret <3 x i8> %r
}

define <3 x i8> @tgt(<3 x i8> noundef %a, <3 x i8> noundef %b, <3 x i8> noundef %m) {
  %num = shufflevector <3 x i8> %a, <3 x i8> %b, <3 x i32> <i32 3, i32 1, i32 poison>
  %den = shufflevector <3 x i8> %m, <3 x i8> poison, <3 x i32> <i32 0, i32 1, i32 poison>
  %r = urem <3 x i8> %num, %den
  ret <3 x i8> %r
}
