; expect: correct
; The search always leaves by its second exit after twelve passes, and there the remainder is zero.
define i32 @src() {
entry:
  %flag = alloca i32
  store i32 7, ptr %flag
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %k = phi i8 [ 13, %entry ], [ %k1, %latch ]
  %rem = srem i8 %k, 6
  %wide = zext i8 %rem to i32
  %found = icmp eq i32 %i, %wide
  br i1 %found, label %exit, label %latch
latch:
  %k1 = add i8 %k, 1
  %i1 = add i32 %i, 1
  %end = icmp eq i32 %i1, 12
  br i1 %end, label %spent, label %loop
spent:
  %zero = icmp eq i8 %rem, 0
  %z = zext i1 %zero to i32
  store i32 %z, ptr %flag
  br label %exit
exit:
  %r = load i32, ptr %flag
  ret i32 %r
}

define i32 @tgt() {
entry:
  %flag = alloca i32
  store i32 7, ptr %flag
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %k = phi i8 [ 13, %entry ], [ %k1, %latch ]
  %rem = srem i8 %k, 6
  %wide = zext i8 %rem to i32
  %found = icmp eq i32 %i, %wide
  br i1 %found, label %exit, label %latch
latch:
  %k1 = add i8 %k, 1
  %i1 = add i32 %i, 1
  %end = icmp eq i32 %i1, 12
  br i1 %end, label %spent, label %loop
spent:
  %last = srem i8 24, 6
  %zero = icmp eq i8 %last, 0
  %z = zext i1 %zero to i32
  store i32 %z, ptr %flag
  br label %exit
exit:
  %r = load i32, ptr %flag
  ret i32 %r
}
