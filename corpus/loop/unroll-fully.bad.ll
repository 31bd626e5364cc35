; expect: incorrect
; One is missing.
declare void @use(i32)

define void @src() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %head, label %exit
exit:
  ret void
}

define void @tgt() {
  call void @use(i32 0)
  call void @use(i32 1)
  ret void
}
