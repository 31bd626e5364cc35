; expect: incorrect
; The first call may not return.
declare void @use(i32)

define void @src(i32 %k, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @use(i32 0)
  %d = udiv i32 100, %k
  call void @use(i32 %d)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}

define void @tgt(i32 %k, i32 noundef %n) {
entry:
  %d = udiv i32 100, %k
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @use(i32 0)
  call void @use(i32 %d)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}
