; expect: correct
; Right: only the dividend gets the poison lane; the divisor is the one src already used.
define <3 x i8> @src(<3 x i8> noundef %a, <3 x i8> noundef %b, <3 x i8> noundef %m) {
  %ra = urem <3 x i8> %a, %m
  %rb = urem <3 x i8> %b, %m
  %r = shufflevector <3 x i8> %ra, <3 x i8> %rb, <3 x i32> <i32 3, i32 1, i32 poison>
  ret <3 x i8> %r
}

define <3 x i8> @tgt(<3 x i8> noundef %a, <3 x i8> noundef %b, <3 x i8> noundef %m) {
  %num = shufflevector <3 x i8> %a, <3 x i8> %b, <3 x i32> <i32 3, i32 1, i32 poison>
  %r = urem <3 x i8> %num, %m
  ret <3 x i8> %r
}
