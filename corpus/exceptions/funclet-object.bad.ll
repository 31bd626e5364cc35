; expect: incorrect
; The catchpad copies the exception into %slot, so the 7 stored before cannot be forwarded.
declare i32 @__CxxFrameHandler3(...)
@kind = external global i8
declare void @work()

define i32 @src() personality ptr @__CxxFrameHandler3 {
entry:
  %slot = alloca i32
  %other = alloca i32
  store i32 7, ptr %slot
  store i32 7, ptr %other
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %cs = catchswitch within none [label %named] unwind to caller
named:
  %pad = catchpad within %cs [ptr @kind, i32 0, ptr %slot]
  %v = load i32, ptr %slot
  catchret from %pad to label %done
done:
  %r = phi i32 [ 0, %entry ], [ %v, %named ]
  ret i32 %r
}

define i32 @tgt() personality ptr @__CxxFrameHandler3 {
entry:
  %slot = alloca i32
  store i32 7, ptr %slot
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %cs = catchswitch within none [label %named] unwind to caller
named:
  %pad = catchpad within %cs [ptr @kind, i32 0, ptr %slot]
  catchret from %pad to label %done
done:
  %r = phi i32 [ 0, %entry ], [ 7, %named ]
  ret i32 %r
}
