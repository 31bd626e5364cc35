; expect: incorrect
; Wrong: k=0; another thread stores @data=7 and release-stores @ready=1 between tgt's two loads: src returns 7 whenever it sees ready, tgt a stale or undef value.
@data = global i32 0, align 4
@ready = global i32 0, align 4

define i32 @src(i32 noundef %k) {
entry:
  %f = load atomic i32, ptr @ready acquire, align 4
  %ok = icmp eq i32 %f, 1
  br i1 %ok, label %read, label %none
read:
  %d = load i32, ptr @data, align 4
  %s = mul i32 %k, 4
  %r = add i32 %d, %s
  ret i32 %r
none:
  ret i32 -1
}

define i32 @tgt(i32 noundef %k) {
entry:
  %s = shl i32 %k, 2
  %d = load i32, ptr @data, align 4
  %f = load atomic i32, ptr @ready acquire, align 4
  %ok = icmp eq i32 %f, 1
  br i1 %ok, label %read, label %none
read:
  %r = add i32 %d, %s
  ret i32 %r
none:
  ret i32 -1
}
