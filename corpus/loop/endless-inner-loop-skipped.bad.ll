; expect: incorrect
; Wrong: with %stall = 1, src loops for ever (nothing is mustprogress) but tgt returns 3.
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
  %stuck = icmp eq i8 %stall, 0
  br i1 %stuck, label %wait, label %out
out:
  ret i8 3
}
