; expect: incorrect
; Wrong: without mustprogress, x=1 stays odd and src loops forever, while tgt returns 1.
define i32 @src(i32 noundef %x) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %v.next, %loop ]
  %v.next = add i32 %v, 2
  %done = icmp eq i32 %v.next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %x
}

define i32 @tgt(i32 noundef %x) {
entry:
  ret i32 %x
}
