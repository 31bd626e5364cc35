; expect: correct
; A value that may be undef is used twice in a chain of `xor`, which is reassociated.
declare void @use(ptr)
define void @src(ptr %k) {
entry:
  %acc = alloca [4 x i64]
  call void @use(ptr %acc)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %kp = getelementptr i64, ptr %k, i64 %i
  %key = load i64, ptr %kp
  %p = getelementptr i64, ptr %acc, i64 %i
  %a = load i64, ptr %p
  %s = lshr i64 %a, 47
  %x = xor i64 %a, %s
  %y = xor i64 %x, %key
  %m = mul i64 %y, 2654435761
  store i64 %m, ptr %p
  %j = add i64 %i, 1
  %c = icmp ult i64 %j, 4
  br i1 %c, label %loop, label %exit
exit:
  call void @use(ptr %acc)
  ret void
}
define void @tgt(ptr %k) {
entry:
  %acc = alloca [4 x i64]
  call void @use(ptr %acc)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %kp = getelementptr i64, ptr %k, i64 %i
  %key = load i64, ptr %kp
  %p = getelementptr i64, ptr %acc, i64 %i
  %a = load i64, ptr %p
  %s = lshr i64 %a, 47
  %x1 = xor i64 %s, %key
  %y = xor i64 %x1, %a
  %m = mul i64 %y, 2654435761
  store i64 %m, ptr %p
  %j = add i64 %i, 1
  %c = icmp ult i64 %j, 4
  br i1 %c, label %loop, label %exit
exit:
  call void @use(ptr %acc)
  ret void
}
