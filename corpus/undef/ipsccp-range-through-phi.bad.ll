; expect: incorrect
; The mask keeps the high byte of the undef that starts the loop, so the truncation can lose set bits.
declare i1 @again(i8)

define void @src(i1 noundef %keep, i4 noundef %n) {
entry:
  %z = zext i4 %n to i16
  br label %loop
loop:
  %old = phi i16 [ undef, %entry ], [ %new, %loop ]
  %masked = and i16 %old, -241
  %new = select i1 %keep, i16 %masked, i16 %z
  %t = trunc i16 %new to i8
  %go = call i1 @again(i8 %t)
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i1 noundef %keep, i4 noundef %n) {
entry:
  %z = zext i4 %n to i16
  br label %loop
loop:
  %old = phi i16 [ undef, %entry ], [ %new, %loop ]
  %masked = and i16 %old, -241
  %new = select i1 %keep, i16 %masked, i16 %z
  %t = trunc nuw i16 %new to i8
  %go = call i1 @again(i8 %t)
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
