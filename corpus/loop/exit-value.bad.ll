; expect: incorrect
; The formula holds for few iterations only.

define i32 @src(i32 noundef %n, i32 noundef %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %y, %loop ]
  %y = add i32 %x, 3
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %y
}

define i32 @tgt(i32 noundef %n, i32 noundef %start) {
  %low = and i32 %n, 15
  %moved = mul i32 %low, 3
  %y = add i32 %start, %moved
  ret i32 %y
}
