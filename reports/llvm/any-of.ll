; llrefine passes any-of.ll --passes=loop-vectorize --opt opt-22
;
; The loop vectoriser turns the selects into an `or` of their conditions, and freezes that. If the first element is poison
; and the second is greater than %s, the source gives 7, and the target may give 3. LangRef "select": the operand that is
; not chosen does not matter, while `or` of poison is poison.
define i32 @any_greater(ptr noundef %a, i32 noundef %s) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %found = phi i32 [ 3, %entry ], [ %pick, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %at
  %greater = icmp sgt i32 %x, %s
  %pick = select i1 %greater, i32 7, i32 %found
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop, !llvm.loop !0

exit:
  ret i32 %pick
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.vectorize.width", i32 2}
!2 = !{!"llvm.loop.vectorize.enable", i1 true}
