; expect: correct
; Right: the condition is frozen before it is tested outside the loop.
define i8 @src(i8 noundef %count, i1 %bonus) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %i1, %latch ]
  %s = phi i8 [ 0, %entry ], [ %s1, %latch ]
  %go = icmp ult i8 %i, %count
  br i1 %go, label %body, label %out
body:
  br i1 %bonus, label %extra, label %latch
extra:
  br label %latch
latch:
  %gain = phi i8 [ 7, %extra ], [ 2, %body ]
  %s1 = add i8 %s, %gain
  %i1 = add i8 %i, 1
  br label %head
out:
  ret i8 %s
}

define i8 @tgt(i8 noundef %count, i1 %bonus) {
entry:
  %pick = freeze i1 %bonus
  br i1 %pick, label %fast, label %slow
fast:
  %i = phi i8 [ 0, %entry ], [ %i1, %fast.body ]
  %s = phi i8 [ 0, %entry ], [ %s1, %fast.body ]
  %go = icmp ult i8 %i, %count
  br i1 %go, label %fast.body, label %out
fast.body:
  %s1 = add i8 %s, 7
  %i1 = add i8 %i, 1
  br label %fast
slow:
  %j = phi i8 [ 0, %entry ], [ %j1, %slow.body ]
  %t = phi i8 [ 0, %entry ], [ %t1, %slow.body ]
  %go2 = icmp ult i8 %j, %count
  br i1 %go2, label %slow.body, label %out
slow.body:
  %t1 = add i8 %t, 2
  %j1 = add i8 %j, 1
  br label %slow
out:
  %r = phi i8 [ %s, %fast ], [ %t, %slow ]
  ret i8 %r
}
