; expect: unknown
; LangRef "Memory Model for Concurrent Operations": no other thread can reach %a, so its atomic accesses are plain ones.
; So the pair is right.
@slot = global ptr null, align 8
define void @set(ptr %to) {
  store i32 2, ptr %to, align 4
  ret void
}
define void @src(ptr %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  %a = alloca [4 x i32], align 8
  br label %before.2
before.2:
  br label %round.2
round.2:
  %again.2 = phi i1 [true, %before.2], [false, %latch.2]
  br label %latch.2
latch.2:
  br i1 %again.2, label %round.2, label %join.2
join.2:
  store atomic ptr @slot, ptr %a monotonic, align 8
  ret void
}
define void @tgt(ptr %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  %a = alloca [4 x i32], align 8
  br label %before.2
before.2:
  br label %round.2
round.2:
  %again.2 = phi i1 [true, %before.2], [false, %latch.2]
  call void @set(ptr %a)
  br label %latch.2
latch.2:
  br i1 %again.2, label %round.2, label %join.2
join.2:
  store atomic ptr @slot, ptr %a monotonic, align 8
  ret void
}
