; expect: correct
; Right: the outer loop goes, and tgt still loops for ever exactly when %stall is 0, 1 or 2.
define i8 @src(i8 noundef %stall) {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  br label %wait
wait:
  %stuck = icmp eq i8 %i, %stall
  br i1 %stuck, label %wait, label %latch
latch:
  %next = add nuw i8 %i, 1
  %done = icmp eq i8 %next, 3
  br i1 %done, label %out, label %outer
out:
  ret i8 %next
}

define i8 @tgt(i8 noundef %stall) {
entry:
  br label %wait
wait:
  %stuck = icmp ult i8 %stall, 3
  br i1 %stuck, label %wait, label %out
out:
  ret i8 3
}
