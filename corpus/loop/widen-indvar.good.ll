; expect: correct
; Right: j is incremented with nsw, so either sext(j) equals the wide counter or src returns poison.
define i64 @src(i32 noundef %start, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %j = phi i32 [ %start, %entry ], [ %j.next, %body ]
  %acc = phi i64 [ 0, %entry ], [ %acc.next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %w = sext i32 %j to i64
  %acc.next = add i64 %acc, %w
  %j.next = add nsw i32 %j, 1
  %i.next = add i32 %i, 1
  br label %head
exit:
  ret i64 %acc
}

define i64 @tgt(i32 noundef %start, i32 noundef %n) {
entry:
  %start.w = sext i32 %start to i64
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %j = phi i64 [ %start.w, %entry ], [ %j.next, %body ]
  %acc = phi i64 [ 0, %entry ], [ %acc.next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %acc.next = add i64 %acc, %j
  %j.next = add nsw i64 %j, 1
  %i.next = add i32 %i, 1
  br label %head
exit:
  ret i64 %acc
}
