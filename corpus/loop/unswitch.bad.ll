; expect: incorrect
; Wrong: for n=0, c=poison src never branches on c and returns 1; tgt branches on poison.
define i32 @src(i32 noundef %n, i1 %c) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %acc = phi i32 [ 1, %entry ], [ %acc.next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  br i1 %c, label %plus, label %flip
plus:
  %a = add i32 %acc, %i
  br label %latch
flip:
  %b = xor i32 %acc, %i
  br label %latch
latch:
  %acc.next = phi i32 [ %a, %plus ], [ %b, %flip ]
  %i.next = add i32 %i, 1
  br label %head
exit:
  ret i32 %acc
}

define i32 @tgt(i32 noundef %n, i1 %c) {
entry:
  br i1 %c, label %head.t, label %head.f
head.t:
  %i.t = phi i32 [ 0, %entry ], [ %i.t.next, %plus ]
  %acc.t = phi i32 [ 1, %entry ], [ %a, %plus ]
  %more.t = icmp ult i32 %i.t, %n
  br i1 %more.t, label %plus, label %exit
plus:
  %a = add i32 %acc.t, %i.t
  %i.t.next = add i32 %i.t, 1
  br label %head.t
head.f:
  %i.f = phi i32 [ 0, %entry ], [ %i.f.next, %flip ]
  %acc.f = phi i32 [ 1, %entry ], [ %b, %flip ]
  %more.f = icmp ult i32 %i.f, %n
  br i1 %more.f, label %flip, label %exit
flip:
  %b = xor i32 %acc.f, %i.f
  %i.f.next = add i32 %i.f, 1
  br label %head.f
exit:
  %r = phi i32 [ %acc.t, %head.t ], [ %acc.f, %head.f ]
  ret i32 %r
}
