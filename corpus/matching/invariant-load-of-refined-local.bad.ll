; expect: incorrect unknown bounded
; The source's byte never changes, though it would if the source went on from the target's memory.
define i8 @src(i8 %u) {
entry:
  %a = alloca [2 x i8]
  %b = getelementptr i8, ptr %a, i64 1
  store i8 %u, ptr %b
  %x = load i8, ptr %a, !invariant.load !0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, 100000
  br i1 %c, label %exit, label %loop
exit:
  %y = load i8, ptr %a, !invariant.load !0
  ret i8 0
}

define i8 @tgt(i8 %u) {
entry:
  %a = alloca [2 x i8]
  %b = getelementptr i8, ptr %a, i64 1
  store i8 5, ptr %a
  store i8 %u, ptr %b
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, 100000
  br i1 %c, label %exit, label %loop
exit:
  ret i8 1
}
!0 = !{}
