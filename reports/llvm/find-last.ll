; llrefine passes find-last.ll --passes=loop-vectorize --opt opt-22
;
; The loop vectoriser keeps the last match of each lane, and takes the greatest. If the first element is poison and the
; second is %s, the source gives 1, and the target poison. LangRef "select": the operand that is not chosen does not matter.
define i64 @last_match(ptr noundef %a, i32 noundef %s) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %last = phi i64 [ -1, %entry ], [ %pick, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %at
  %matches = icmp eq i32 %x, %s
  %pick = select i1 %matches, i64 %i, i64 %last
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop, !llvm.loop !0

exit:
  ret i64 %pick
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.vectorize.width", i32 2}
!2 = !{!"llvm.loop.vectorize.enable", i1 true}
