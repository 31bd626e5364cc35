; expect: correct
; A stack slot becomes a phi.

define i32 @src(i32 noundef %n) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %sum = load i32, ptr %slot
  %new = add i32 %sum, %i
  store i32 %new, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  %r = load i32, ptr %slot
  ret i32 %r
}

define i32 @tgt(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %sum = phi i32 [ 0, %entry ], [ %new, %head ]
  %new = add i32 %sum, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret i32 %new
}
