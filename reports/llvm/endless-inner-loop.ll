; llrefine passes endless-inner-loop.ll --passes=indvars --opt opt-22
;
; IndVarSimplify makes the outer loop leave in its first iteration. With %stall = 1 the source stays in %wait for ever,
; and the target returns. LangRef "mustprogress": only that attribute, or its loop metadata, makes such a loop undefined.
define void @wait(i8 noundef %stall) {
entry:
  br label %outer

outer:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  br label %wait

wait:
  %stuck = icmp eq i8 %i, %stall
  br i1 %stuck, label %wait, label %latch

latch:
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, 3
  br i1 %done, label %out, label %outer

out:
  ret void
}
