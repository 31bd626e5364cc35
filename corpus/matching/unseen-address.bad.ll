; expect: incorrect
; It cannot put it at every %p.

define i1 @src(ptr noundef %p) {
  %a = alloca i8
  %c = icmp eq ptr %a, %p
  ret i1 %c
}

define i1 @tgt(ptr noundef %p) {
  ret i1 true
}

; The address comes back through a loop, so the source cannot put the local away from it.
declare void @use(i32)

define i1 @src_through_loop(i32 noundef %n) {
entry:
  %a = alloca i8
  %x = ptrtoaddr ptr %a to i64
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %v = phi i64 [ %x, %entry ], [ %w, %head ]
  %u = phi i64 [ %x, %entry ], [ %v, %head ]
  %w = and i64 %u, %v
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  %q = getelementptr i8, ptr null, i64 %v
  %c = icmp eq ptr %a, %q
  ret i1 %c
}

define i1 @tgt_through_loop(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret i1 false
}
