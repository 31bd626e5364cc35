; expect: incorrect unknown bounded
; Loading the pointer as a number exposes %a, so @f may write it.
declare void @f(i64)
define i8 @src() {
entry:
  %a = alloca i8
  %slot = alloca ptr
  store i8 1, ptr %a
  store ptr null, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %body ]
  %c = icmp eq i32 %i, 100000
  br i1 %c, label %exit, label %body
body:
  store ptr %a, ptr %slot
  %j = add i32 %i, 1
  br label %loop
exit:
  %n = load i64, ptr %slot
  call void @f(i64 %n)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
entry:
  %a = alloca i8
  %slot = alloca ptr
  store i8 1, ptr %a
  store ptr null, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %body ]
  %c = icmp eq i32 %i, 100000
  br i1 %c, label %exit, label %body
body:
  store ptr %a, ptr %slot
  %j = add i32 %i, 1
  br label %loop
exit:
  %n = load i64, ptr %slot
  call void @f(i64 %n)
  ret i8 1
}
