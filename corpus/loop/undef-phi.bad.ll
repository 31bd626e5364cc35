; expect: incorrect
; The target reads it twice.

define i8 @src(i8 %a, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %x = phi i8 [ %a, %entry ], [ %x, %head ]
  %r = mul i8 %x, 2
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret i8 %r
}

define i8 @tgt(i8 %a, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %x = phi i8 [ %a, %entry ], [ %x, %head ]
  %r = add i8 %x, %x
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret i8 %r
}
