; expect: correct
; A deleted loop leaves its counters where a formula says.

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
  %moved = mul i32 %n, 3
  %y = add i32 %start, %moved
  ret i32 %y
}
