; expect: incorrect unknown bounded
; Loading the stored pointer as an integer exposes %b, so @g may write it.
declare void @g(i64)

define i8 @src(i8 noundef %n) {
entry:
  %a = alloca ptr
  %b = alloca i8
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %body, label %exit
body:
  store ptr %b, ptr %a
  %j = add i8 %i, 1
  br label %loop
exit:
  %x = load i64, ptr %a
  store i8 1, ptr %b
  call void @g(i64 %x)
  %v = load i8, ptr %b
  ret i8 %v
}

define i8 @tgt(i8 noundef %n) {
entry:
  %a = alloca ptr
  %b = alloca i8
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %body, label %exit
body:
  store ptr %b, ptr %a
  %j = add i8 %i, 1
  br label %loop
exit:
  %x = load i64, ptr %a
  store i8 1, ptr %b
  call void @g(i64 %x)
  ret i8 1
}
