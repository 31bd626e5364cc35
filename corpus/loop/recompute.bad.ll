; expect: incorrect
; It computes something else.
declare void @use(i32)

define void @src(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %half = phi i32 [ 0, %entry ], [ %h, %head ]
  call void @use(i32 %half)
  %j = add i32 %i, 1
  %h = lshr i32 %j, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}

define void @tgt(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %half = lshr i32 %i, 2
  call void @use(i32 %half)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}
