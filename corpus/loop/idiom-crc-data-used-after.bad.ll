; expect: incorrect
; The table gives the checksum, but the shifted data word, which is also stored after the loop, has become poison.
@table = private constant [16 x i8] c"\00\1D\3A\27\74\69\4E\53\E8\F5\D2\CF\9C\81\A6\BB"

define i8 @src(i8 noundef %init, i8 noundef %data, ptr %rest) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %crc = phi i8 [ %init, %entry ], [ %crc1, %loop ]
  %d = phi i8 [ %data, %entry ], [ %d1, %loop ]
  %x = xor i8 %crc, %d
  %top = icmp slt i8 %x, 0
  %up = shl i8 %crc, 1
  %mixed = xor i8 %up, 29
  %crc1 = select i1 %top, i8 %mixed, i8 %up
  %d1 = shl i8 %d, 1
  %next = add nuw i8 %i, 1
  %end = icmp eq i8 %next, 4
  br i1 %end, label %exit, label %loop
exit:
  store i8 %d1, ptr %rest
  ret i8 %crc1
}

define i8 @tgt(i8 noundef %init, i8 noundef %data, ptr %rest) {
  %x = xor i8 %init, %data
  %hi = lshr i8 %x, 4
  %ix = zext i8 %hi to i64
  %at = getelementptr inbounds i8, ptr @table, i64 %ix
  %t = load i8, ptr %at
  %up = shl i8 %init, 4
  %crc = xor i8 %up, %t
  store i8 poison, ptr %rest
  ret i8 %crc
}
