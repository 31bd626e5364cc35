; expect: correct
; Right: the ring position stays in 0..99 by induction, so the bounds check never fails.
define i32 @src(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %pos = phi i32 [ 0, %entry ], [ %pos.next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %last = icmp eq i32 %pos, 99
  %inc = add i32 %pos, 1
  %pos.next = select i1 %last, i32 0, i32 %inc
  %in = icmp ult i32 %pos.next, 100
  br i1 %in, label %latch, label %fail
latch:
  %i.next = add i32 %i, 1
  br label %head
fail:
  ret i32 -1
exit:
  ret i32 %pos
}

define i32 @tgt(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %pos = phi i32 [ 0, %entry ], [ %pos.next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %last = icmp eq i32 %pos, 99
  %inc = add i32 %pos, 1
  %pos.next = select i1 %last, i32 0, i32 %inc
  br label %latch
latch:
  %i.next = add i32 %i, 1
  br label %head
exit:
  ret i32 %pos
}
