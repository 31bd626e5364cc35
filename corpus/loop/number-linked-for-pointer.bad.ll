; expect: incorrect unknown bounded
; The target stores 1 for 0, and the source must not go on from the target's integer as its pointer.
define void @src(i64 noundef %x, i32 noundef %n) {
entry:
  %start = inttoptr i64 %x to ptr
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %p.next, %body ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %body
body:
  store i8 0, ptr %p
  %p.next = getelementptr i8, ptr %p, i64 1
  %i.next = add i32 %i, 1
  br label %loop
exit:
  ret void
}

define void @tgt(i64 noundef %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %p = phi i64 [ %x, %entry ], [ %p.next, %body ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %body
body:
  %q = inttoptr i64 %p to ptr
  store i8 1, ptr %q
  %p.next = add i64 %p, 1
  %i.next = add i32 %i, 1
  br label %loop
exit:
  ret void
}
