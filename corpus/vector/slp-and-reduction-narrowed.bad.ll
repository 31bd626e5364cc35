; expect: incorrect
; The and of the four fields is formed in 8 bits and widened, which clears bits 8 to 15 of the result.
define i32 @src(ptr %p, i16 %seed) {
  %s = zext i16 %seed to i32
  %p1 = getelementptr inbounds i32, ptr %p, i64 1
  %p2 = getelementptr inbounds i32, ptr %p, i64 2
  %p3 = getelementptr inbounds i32, ptr %p, i64 3
  %a = load i32, ptr %p, align 4
  %b = load i32, ptr %p1, align 4
  %c = load i32, ptr %p2, align 4
  %d = load i32, ptr %p3, align 4
  %x = and i32 %s, %a
  %y = and i32 %x, %b
  %z = and i32 %y, %c
  %r = and i32 %z, %d
  ret i32 %r
}

define i32 @tgt(ptr %p, i16 %seed) {
  %s = zext i16 %seed to i32
  %v = load <4 x i32>, ptr %p, align 4
  %t = trunc <4 x i32> %v to <4 x i8>
  %all = call i8 @llvm.vector.reduce.and.v4i8(<4 x i8> %t)
  %w = zext i8 %all to i32
  %r = and i32 %w, %s
  ret i32 %r
}
