; expect: correct
; Right: the loop has no effects and the function is mustprogress, so it either ends or is undefined.
define i32 @src(i32 noundef %x) mustprogress {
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

define i32 @tgt(i32 noundef %x) mustprogress {
entry:
  ret i32 %x
}
