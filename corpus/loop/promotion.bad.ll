; expect: incorrect
; Without `noalias`, the stores through %q may reach the cell.

define void @src(ptr %p, ptr %q, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  %at = getelementptr inbounds i32, ptr %q, i32 %i
  store i32 %i, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}

define void @tgt(ptr %p, ptr %q, i32 noundef %n) {
entry:
  %first = load i32, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %old = phi i32 [ %first, %entry ], [ %new, %head ]
  %new = add i32 %old, %i
  %at = getelementptr inbounds i32, ptr %q, i32 %i
  store i32 %i, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  store i32 %new, ptr %p
  ret void
}
