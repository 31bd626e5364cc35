; expect: incorrect
; The value is read back from a different place in the frame, which holds zero.
define i16 @src(i16 %x) {
  ret i16 %x
}

define i16 @tgt(i16 %x) {
  %frame = alloca [64 x i8], align 16
  call void @llvm.memset.p0.i64(ptr %frame, i8 0, i64 64, i1 false)
  %top = getelementptr inbounds i8, ptr %frame, i64 48
  %sp = ptrtoint ptr %top to i64
  %low = sub i64 %sp, 32
  %base = inttoptr i64 %low to ptr
  %slot = getelementptr i8, ptr %base, i64 6
  store i16 %x, ptr %slot, align 2
  %again = add i64 %sp, -24
  %back = inttoptr i64 %again to ptr
  %r = load i16, ptr %back, align 2
  ret i16 %r
}
