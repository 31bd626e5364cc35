; expect: incorrect
; Wrong: the guard tests n != 0 instead of n > 0: for n=-1 src returns 0 without reading; tgt runs once and returns p[0].
define i32 @src(ptr noundef %p, i64 noundef %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %acc = phi i32 [ 0, %entry ], [ %acc.next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %q, align 4
  %acc.next = add i32 %acc, %v
  %i.next = add nsw i64 %i, 1
  br label %head
exit:
  ret i32 %acc
}

define i32 @tgt(ptr noundef %p, i64 noundef %n) {
entry:
  %guard = icmp ne i64 %n, 0
  br i1 %guard, label %body, label %exit
body:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %acc = phi i32 [ 0, %entry ], [ %acc.next, %body ]
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %q, align 4
  %acc.next = add i32 %acc, %v
  %i.next = add nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %body, label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ %acc.next, %body ]
  ret i32 %r
}
