; Adds 1 to each of %n bytes, two at a time, and then to the byte that may be left.
; Try it without that last step.
define void @src(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %old = load i8, ptr %at
  %new = add i8 %old, 1
  store i8 %new, ptr %at
  %next = add nuw i64 %i, 1
  %last = icmp eq i64 %next, %n
  br i1 %last, label %done, label %loop
done:
  ret void
}

define void @tgt(ptr %p, i64 noundef %n) {
entry:
  %even = and i64 %n, -2
  %empty = icmp eq i64 %even, 0
  br i1 %empty, label %rest, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %old = load <2 x i8>, ptr %at, align 1
  %new = add <2 x i8> %old, splat (i8 1)
  store <2 x i8> %new, ptr %at, align 1
  %next = add nuw i64 %i, 2
  %last = icmp eq i64 %next, %even
  br i1 %last, label %rest, label %loop
rest:
  %all = icmp eq i64 %even, %n
  br i1 %all, label %done, label %odd
odd:
  %end = getelementptr inbounds i8, ptr %p, i64 %even
  %byte = load i8, ptr %end
  %more = add i8 %byte, 1
  store i8 %more, ptr %end
  br label %done
done:
  ret void
}
