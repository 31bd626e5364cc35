; expect: correct
; The loop writes only the next field.

define void @src(ptr %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %v = load i32, ptr %p
  %at = getelementptr inbounds i32, ptr %p, i64 1
  %new = add i32 %v, %i
  store i32 %new, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}

define void @tgt(ptr %p, i32 noundef %n) {
entry:
  %v = load i32, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %at = getelementptr inbounds i32, ptr %p, i64 1
  %new = add i32 %v, %i
  store i32 %new, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}
