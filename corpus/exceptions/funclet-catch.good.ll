; expect: correct
; The phi in the dispatch block holds the stage that the local held at each invoke.
declare i32 @__CxxFrameHandler3(...)
declare void @work()

define i32 @src() personality ptr @__CxxFrameHandler3 {
entry:
  %stage = alloca i32
  store i32 1, ptr %stage
  invoke void @work() to label %next unwind label %dispatch
next:
  store i32 2, ptr %stage
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %cs = catchswitch within none [label %any] unwind to caller
any:
  %pad = catchpad within %cs [ptr null, i32 64, ptr null]
  catchret from %pad to label %caught
caught:
  %r = load i32, ptr %stage
  ret i32 %r
done:
  ret i32 0
}

define i32 @tgt() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %next unwind label %dispatch
next:
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %r = phi i32 [ 1, %entry ], [ 2, %next ]
  %cs = catchswitch within none [label %any] unwind to caller
any:
  %pad = catchpad within %cs [ptr null, i32 64, ptr null]
  catchret from %pad to label %caught
caught:
  ret i32 %r
done:
  ret i32 0
}
