; expect: unknown
; LangRef "Allocated Objects": where a block lies is not specified, so the source's may lie where the target's second
; does. So the pair is right.
declare noalias ptr @malloc(i64)
define void @src(ptr %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  %a = alloca [4 x i32], align 8
  br label %before.1
before.1:
  br label %round.1
round.1:
  %again.1 = phi i1 [true, %before.1], [false, %latch.1]
  %i1 = load i32, ptr %a, align 4
  br label %latch.1
latch.1:
  br i1 %again.1, label %round.1, label %join.1
join.1:
  %p2 = call ptr @malloc(i64 8)
  store volatile i16 1, ptr %p2, align 4
  ret void
}
define void @tgt(ptr %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  %a = alloca [4 x i32], align 8
  br label %before.1
before.1:
  br label %round.1
round.1:
  %again.1 = phi i1 [true, %before.1], [false, %latch.1]
  %i1 = load i32, ptr %a, align 4
  br label %latch.1
latch.1:
  %p2 = call ptr @malloc(i64 8)
  br i1 %again.1, label %round.1, label %join.1
join.1:
  store volatile i16 1, ptr %p2, align 4
  ret void
}
