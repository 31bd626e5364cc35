; expect: correct
; The first iteration runs ahead of the loop.
declare void @use(i32)

define void @src(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}

define void @tgt(i32 noundef %n) {
entry:
  call void @use(i32 0)
  %any = icmp ult i32 1, %n
  br i1 %any, label %head, label %exit
head:
  %i = phi i32 [ 1, %entry ], [ %next, %head ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}
