; expect: incorrect
; Wrong: the load sinks past lifetime.end and yields poison: for x=1 src returns 4 and tgt returns poison.
; row: intrinsic lifetime.end
define i32 @src(i32 noundef %x) {
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot, align 4
  %v = load i32, ptr %slot, align 4
  %k = mul i32 %x, 3
  call void @llvm.lifetime.end.p0(ptr %slot)
  %r = add i32 %v, %k
  ret i32 %r
}

define i32 @tgt(i32 noundef %x) {
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot, align 4
  %k = mul i32 %x, 3
  call void @llvm.lifetime.end.p0(ptr %slot)
  %v = load i32, ptr %slot, align 4
  %r = add i32 %v, %k
  ret i32 %r
}

declare void @llvm.lifetime.start.p0(ptr captures(none))
declare void @llvm.lifetime.end.p0(ptr captures(none))
