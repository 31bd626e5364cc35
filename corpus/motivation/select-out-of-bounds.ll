; expect: correct
; The third round of an unrolled loop loads past the end of an array. That load becomes the poison arm of a select.
define i32 @src(i32 %a, i32 %b, i32 noundef %n) {
entry:
  %array = alloca [2 x i32]
  %second = getelementptr inbounds [2 x i32], ptr %array, i32 0, i32 1
  store i32 %a, ptr %array
  store i32 %b, ptr %second
  %more = icmp ugt i32 %n, 2
  br i1 %more, label %round3, label %done
round3:
  %third = getelementptr inbounds [2 x i32], ptr %array, i32 0, i32 2
  %c = load i32, ptr %third
  br label %done
done:
  %r = phi i32 [ %c, %round3 ], [ %b, %entry ]
  ret i32 %r
}

define i32 @tgt(i32 %a, i32 %b, i32 noundef %n) {
  %more = icmp ugt i32 %n, 2
  %r = select i1 %more, i32 poison, i32 %b
  ret i32 %r
}
