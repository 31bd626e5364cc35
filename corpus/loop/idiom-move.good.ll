; expect: correct
; A loop that reads ahead of its stores is a `memmove`.
define void @src(ptr noundef %a, i32 noundef %n) {
entry:
  %some = icmp sgt i32 %n, 0
  %count = zext i32 %n to i64
  br i1 %some, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i16, ptr %a, i64 %i
  %from = getelementptr inbounds i16, ptr %at, i64 1
  %value = load i16, ptr %from
  store i16 %value, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt(ptr noundef %a, i32 noundef %n) {
entry:
  %some = icmp sgt i32 %n, 0
  %count = zext i32 %n to i64
  br i1 %some, label %fill, label %exit
fill:
  %bytes = shl i64 %count, 1
  %from = getelementptr i16, ptr %a, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %from, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %fill ], [ %next, %loop ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
