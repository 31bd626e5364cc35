; llrefine passes samesign-countdown.ll --passes=loop-reduce --opt opt-22
;
; LSR counts down from %n to zero, and keeps the comparison's `samesign`. With %n = 0 the target compares -1 with 0, and
; branches on the result. LangRef "icmp": with `samesign`, operands of different signs give poison.
target datalayout = "e-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare void @tick()

define void @repeat(i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @tick()
  %next = add i64 %i, 1
  %more = icmp samesign ne i64 %next, %n
  br i1 %more, label %loop, label %out

out:
  ret void
}
