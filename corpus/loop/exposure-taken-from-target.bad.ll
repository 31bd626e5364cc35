; expect: incorrect unknown bounded
; Without %b the target never exposes %a, and the source must not take that over at the head of the loop.
define i8 @src(i1 noundef %b) {
entry:
  %a = alloca i8
  store i8 7, ptr %a
  %x = ptrtoint ptr %a to i64
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %y = phi i64 [ 0, %entry ], [ %x, %latch ]
  %c = icmp eq i32 %i, 100000
  br i1 %c, label %exit, label %body
body:
  br i1 %b, label %show, label %latch
show:
  %t = ptrtoint ptr %a to i64
  %u = add i64 %t, 1
  br label %latch
latch:
  %j = add i32 %i, 1
  br label %loop
exit:
  %p = inttoptr i64 %y to ptr
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(i1 noundef %b) {
entry:
  %a = alloca i8
  store i8 7, ptr %a
  %x = ptrtoaddr ptr %a to i64
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %y = phi i64 [ 0, %entry ], [ %x, %latch ]
  %c = icmp eq i32 %i, 100000
  br i1 %c, label %exit, label %body
body:
  br i1 %b, label %show, label %latch
show:
  %t = ptrtoint ptr %a to i64
  %u = add i64 %t, 1
  br label %latch
latch:
  %j = add i32 %i, 1
  br label %loop
exit:
  %p = inttoptr i64 %y to ptr
  %v = load i8, ptr %p
  ret i8 %v
}
