; expect: correct
; Right: the main loop does n & -2 iterations in pairs and the epilogue does the last one when n is odd.
define i32 @src(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %h = phi i32 [ 1, %entry ], [ %h.next, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %m = mul i32 %h, 3
  %h.next = add i32 %m, %i
  %i.next = add i32 %i, 1
  br label %head
exit:
  ret i32 %h
}

define i32 @tgt(i32 noundef %n) {
entry:
  %even = and i32 %n, -2
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.2, %body ]
  %h = phi i32 [ 1, %entry ], [ %h.2, %body ]
  %more = icmp ne i32 %i, %even
  br i1 %more, label %body, label %rest
body:
  %m.1 = mul i32 %h, 3
  %h.1 = add i32 %m.1, %i
  %i.1 = or disjoint i32 %i, 1
  %m.2 = mul i32 %h.1, 3
  %h.2 = add i32 %m.2, %i.1
  %i.2 = add i32 %i, 2
  br label %head
rest:
  %odd = trunc i32 %n to i1
  br i1 %odd, label %epil, label %exit
epil:
  %m.e = mul i32 %h, 3
  %h.e = add i32 %m.e, %i
  br label %exit
exit:
  %r = phi i32 [ %h, %rest ], [ %h.e, %epil ]
  ret i32 %r
}
