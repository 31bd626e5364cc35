; expect: incorrect
; Another thread may store between the two loads, so the target may return other than zero.
define <2 x i32> @src(ptr %p) {
  %v = load atomic <2 x i32>, ptr %p unordered, align 8
  %r = sub <2 x i32> %v, %v
  ret <2 x i32> %r
}

define <2 x i32> @tgt(ptr %p) {
  %v = load atomic <2 x i32>, ptr %p unordered, align 8
  %w = load atomic <2 x i32>, ptr %p unordered, align 8
  %r = sub <2 x i32> %v, %w
  ret <2 x i32> %r
}
