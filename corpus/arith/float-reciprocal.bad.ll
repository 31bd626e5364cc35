; expect: incorrect
; The divisor may be three times a power of two, whose reciprocal is rounded.
define float @src(float %x, float noundef %c) {
  %b = bitcast float %c to i32
  %m = and i32 %b, 4194303
  %p2 = icmp eq i32 %m, 0
  call void @llvm.assume(i1 %p2)
  %inv = fdiv float 1.0, %c
  %n = call i1 @llvm.is.fpclass.f32(float %inv, i32 264)
  call void @llvm.assume(i1 %n)
  %r = fdiv float %x, %c
  ret float %r
}
define float @tgt(float %x, float noundef %c) {
  %inv = fdiv float 1.0, %c
  %r = fmul float %x, %inv
  ret float %r
}
