
define i8 @src(i8 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %any = or i8 %i, %n
  %both = and i8 %i, %n
  %term = add i8 %any, %both
  %more = add i8 %sum, %term
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %exit

exit:
  ret i8 %more
}

define i8 @tgt(i8 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %term = add i8 %i, %n
  %more = add i8 %sum, %term
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %exit

exit:
  ret i8 %more
}
