; llrefine passes bit-test-loop.ll --passes=loop-idiom --opt opt-22
;
; The trip count is taken from a `ctlz` that is poison at zero. With %x = 0 the source shifts for ever, and the target
; branches on poison. LangRef "mustprogress": only that attribute, or its loop metadata, makes such a loop undefined.
define i32 @normalise(i32 noundef %x) {
entry:
  br label %loop

loop:
  %v = phi i32 [ %x, %entry ], [ %next, %loop ]
  %bit = and i32 %v, 128
  %clear = icmp eq i32 %bit, 0
  %next = shl i32 %v, 1
  br i1 %clear, label %loop, label %done

done:
  ret i32 %v
}
